// Searches for some words, and again whenever anything changes, until there is a hit.
//
// Usage, in the folder above: ./generate && go run ./follow "$(retrace endpoint)" WORD…
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"example/calls"
	"example/retrace"
)

func main() {
	ctx := context.Background()
	client := calls.Connect(os.Args[1])
	query := &retrace.SearchParams{Q: strings.Join(os.Args[2:], " ")}

	// The cursor is taken before the first search, so that no change falls between the two.
	cursor := calls.Required(client.ListChangesWithResponse(ctx, nil)).JSON200.Cursor
	for {
		if hits := calls.Required(client.SearchWithResponse(ctx, query)).JSON200.Items; len(hits) > 0 {
			fmt.Println("found:", hits[0].Kind, hits[0].Label, "in", hits[0].Partition)
			return
		}
		fmt.Println("waiting")
		reply := calls.Answered(client.ListChangesWithResponse(ctx, &retrace.ListChangesParams{Cursor: &cursor}))
		if problem := reply.ApplicationproblemJSONDefault; problem != nil {
			if problem.Code != "cursor_expired" {
				log.Fatal(problem.Detail)
			}
			fmt.Println("starting over")
			reply = calls.Required(client.ListChangesWithResponse(ctx, nil))
		}
		for _, change := range reply.JSON200.Items {
			fmt.Println("changed:", change.Partition)
		}
		cursor = reply.JSON200.Cursor
	}
}
