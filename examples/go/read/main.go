// Lists what is unread, and then prints a conversation from its start. Neither marks anything as read.
//
// Usage, in the folder above: ./generate && go run ./read "$(retrace endpoint)" ID
package main

import (
	"context"
	"fmt"
	"os"

	"example/calls"
	"example/retrace"
)

func main() {
	ctx := context.Background()
	client := calls.Connect(os.Args[1])

	for _, entry := range calls.Required(client.ListUnreadWithResponse(ctx, nil)).JSON200.Items {
		fmt.Println("unread:", entry.State, entry.Id, entry.Label)
	}

	for id, from := os.Args[2], new("0"); from != nil; {
		page := calls.Required(client.GetTextWithResponse(ctx, "local", id, &retrace.GetTextParams{From: from})).JSON200
		for _, item := range page.Items {
			fmt.Printf("%s: %s\n", item.Speaker, item.Text)
		}
		// A pane or a name may go on to another conversation meanwhile.
		id, from = page.Id, page.Later
	}
}
