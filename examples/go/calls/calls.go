// Package calls has what the examples need around the generated client.
package calls

import (
	"context"
	"log"
	"net"
	"net/http"

	"example/retrace"
)

// Connect gives a client of the server on this socket.
func Connect(socket string) *retrace.ClientWithResponses {
	overSocket := &http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}
	return Answered(retrace.NewClientWithResponses("http://localhost", retrace.WithHTTPClient(overSocket)))
}

// Answered ends the program if a call got no answer.
func Answered[Reply any](reply Reply, err error) Reply {
	if err != nil {
		log.Fatal(err)
	}
	return reply
}

// Required also ends it if the answer is a problem.
func Required[Reply interface{ GetApplicationproblemJSONDefault() *retrace.Problem }](reply Reply, err error) Reply {
	if problem := Answered(reply, err).GetApplicationproblemJSONDefault(); problem != nil {
		log.Fatal(problem.Detail)
	}
	return reply
}
