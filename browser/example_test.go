package browser_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

func Example() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `<!doctype html><label>Name <input id=who></label>
			<button onclick="out.textContent = 'Hello, ' + who.value">Greet</button><p id=out>`)
	}))
	defer site.Close()

	ctx := context.Background()
	b, err := browser.Launch(ctx, browser.Options{Allow: []string{site.Listener.Addr().String()}})
	if err != nil {
		log.Panic(err)
	}
	defer b.Close()

	result, err := b.Batch(ctx, browser.BatchRequest{Steps: []browser.Step{
		{Kind: "navigate", URL: site.URL},
		{Kind: "type", Name: "Name", Text: "Ada"},
		{Kind: "click", Name: "Greet", Expect: "Hello"},
	}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(result.Observation.Text)
	// Output:
	// [e1 textbox Name = "Ada"] [e2 button Greet]
	// Hello, Ada
}
