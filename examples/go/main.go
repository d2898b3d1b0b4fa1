// Stores a workspace with a draft, reads it back, and merges a conflict.
//
// Usage: ./generate && go run . "$(retrace endpoint)"
package main

import (
	"context"
	"fmt"
	"os"

	"example/calls"
	"example/retrace"
)

const partition = "app:go-example"

func notes(draft string) *[]retrace.DocumentEdit {
	return &[]retrace.DocumentEdit{{Key: "notes", Draft: &draft}}
}

func main() {
	ctx := context.Background()
	client := calls.Connect(os.Args[1])

	calls.Required(client.PutPartitionWithResponse(ctx, partition))
	created := calls.Required(client.CreateWorkspaceWithResponse(ctx, partition, retrace.WorkspaceRequest{Key: "demo", Label: "Demo"}))
	first := created.JSON201
	if first == nil {
		first = created.JSON200
	}

	calls.Required(client.EditWorkspaceWithResponse(ctx, partition, first.Id, retrace.WorkspaceEdit{
		BaseRevision: first.Revision,
		Tabs:         &[]retrace.TabEdit{{Key: "main", Label: new("Main")}},
		Panes:        &[]retrace.PaneEdit{{Key: "left", ParentKey: new("main"), Data: &retrace.Data{"cursor": []int{3, 14}}}},
		Documents:    notes("naïve 日本語 🙂"),
	}))

	workspace := calls.Required(client.GetWorkspaceWithResponse(ctx, partition, first.Id, nil)).JSON200
	tab := workspace.Tabs[0]
	cursor := (*tab.Panes[0].Data)["cursor"].([]any)
	fmt.Println("read:", tab.Label, *tab.Panes[0].Key, cursor[1], *workspace.Documents[0].Draft)

	// A writer that still holds the first revision has not seen that draft.
	stale := retrace.WorkspaceEdit{BaseRevision: first.Revision, Documents: notes("stale")}
	refusal := calls.Answered(client.EditWorkspaceWithResponse(ctx, partition, first.Id, stale)).ApplicationproblemJSONDefault
	conflict := (*refusal.Conflicts)[0]
	fmt.Println("refused:", refusal.Status, refusal.Code, *conflict.Key, *conflict.Draft)

	merged := retrace.WorkspaceEdit{BaseRevision: conflict.Revision, Documents: notes(*conflict.Draft + ", merged")}
	calls.Required(client.EditWorkspaceWithResponse(ctx, partition, first.Id, merged))
}
