package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tiktoken-go/tokenizer"
)

const (
	questions = `{"state":"s","questions":{"n":{"type":"noul","instructions":"?"},"c":{"type":"choice","instructions":"?","criteria":{"z":"last","a":"first"}},` +
		`"s":{"type":"score","instructions":"?","criteria":["low","middle","high"]}}}`
	goodReply = `{"model":"m","answers":{"n":{"type":"noul","noul":0.25},"c":{"type":"choice","choice":"a","probabilities":{"a":0.75},"confidence":0.5},` +
		`"s":{"type":"score","score":1.5,"legend":{"0":"low"},"probabilities":{"1":0.5,"2":0.5},"confidence":0.5}},"usage":{"input_tokens":2000000,"output_tokens":3}}`
)

// rig is a judge whose every connection leads to a server of the test's, and whose pauses are only noted.
type rig struct {
	*Judge
	mu                   sync.Mutex
	dialled, keys, calls []string
	pauses               []time.Duration
}

// newRig serves the nth call, from 0, with answer.
func newRig(t *testing.T, c Config, answer func(n int, w http.ResponseWriter, r *http.Request)) *rig {
	r := &rig{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(strings.NewReader(string(body)))
		r.mu.Lock()
		n := len(r.calls)
		r.keys, r.calls = append(r.keys, request.Header.Get("Authorization")), append(r.calls, fmt.Sprintf("%s %s %s", request.Method, request.URL.Path, body))
		r.mu.Unlock()
		answer(n, w, request)
	}))
	t.Cleanup(server.Close)
	c.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		r.mu.Lock()
		r.dialled = append(r.dialled, address)
		r.mu.Unlock()
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	var err error
	if r.Judge, err = New(c); err != nil {
		t.Fatal(err)
	}
	// The test's server stands in for TLS too.
	r.server.client.Transport.(*http.Transport).DialTLSContext = c.Dial
	r.server.pause = func(_ context.Context, d time.Duration) error { r.pauses = append(r.pauses, d); return nil }
	return r
}

func says(body string) func(int, http.ResponseWriter, *http.Request) {
	return func(_ int, w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }
}

func request(t *testing.T) Request {
	r, err := ParseRequest(questions)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

var local = Config{URL: "127.0.0.1:9", Key: "own-key-8842"}

func TestTheHostedServiceGetsTheContractsRequest(t *testing.T) {
	r := newRig(t, Config{HostedKey: " hosted-key\n"}, says(goodReply))
	reply, err := r.Ask(t.Context(), request(t))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(r.dialled, r.keys, r.calls), `[api.typesafe.ai:443] [Bearer hosted-key] [POST /v1/systemone {"model":"jev-latest",`+questions[1:]+"]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if a := reply.Answers; *a["n"].Noul != 0.25 || a["c"].Choice != "a" || a["c"].Probabilities["z"] != 0 || *a["s"].Score != 1.5 || reply.CostUSD != 0.084 || reply.Model != "m" {
		t.Errorf("%+v", reply)
	}
}

func TestAKeyGoesOnlyToItsOwnJudge(t *testing.T) {
	for _, c := range []struct {
		config Config
		want   string
	}{
		{Config{HostedURL: "http://localhost:8009/v1/"}, "localhost:8009 Bearer hosted /v1/systemone 0"},
		{Config{URL: "https://other.example/api/v1/systemone"}, "other.example:443  /api/v1/systemone 0.084"},
		{Config{URL: "other.example", Key: "own"}, "other.example:443 Bearer own /v1/systemone 0.084"},
		{Config{URL: "127.1:8009", HostedURL: "https://other.example"}, "127.0.0.1:8009  /v1/systemone 0"},
		{Config{URL: "https://API.typesafe.ai/"}, "api.typesafe.ai:443 Bearer hosted /v1/systemone 0.084"},
		{Config{URL: "http://api.typesafe.ai"}, "api.typesafe.ai:80  /v1/systemone 0.084"},
		{Config{URL: "[::1]:8009", Price: new(1.0)}, "[::1]:8009  /v1/systemone 2"},
		{Config{LlamaURL: "http://box.example:8080"}, "box.example:8080  /apply-template 0"},
	} {
		c.config.HostedKey = "hosted"
		r := newRig(t, c.config, says(goodReply))
		_, _ = r.Ask(t.Context(), request(t))
		if got := fmt.Sprint(r.dialled[0], " ", r.keys[0], " ", strings.Fields(r.calls[0])[1], " ", r.Cost(2e6)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	if _, err := New(Config{Key: "own", HostedURL: hostedBase}); !errors.Is(err, ErrNone) {
		t.Errorf("got %v", err)
	}
	for want, c := range map[string]Config{
		"keep one": {URL: "localhost", LlamaURL: "localhost"}, "--judge-url": {URL: "http://localhost/?key=hunter2"}, "--llama-url": {LlamaURL: "ftp://localhost"},
		"TYPESAFE_BASE_URL": {HostedURL: "http://a:hunter2@localhost"}, "TYPESAFE_API_KEY holds": {HostedKey: "Bearer hunter2"},
		"--judge-bar": {URL: "localhost", Bar: new(0.0)}, "--judge-price": {URL: "localhost", Price: new(-1.0)},
	} {
		_, err := New(c)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the key shows in %v", err)
		}
	}
}

func TestEveryStatus(t *testing.T) {
	for status := 300; status < 600; status++ {
		r := newRig(t, local, func(_ int, w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		})
		_, err := r.Ask(t.Context(), request(t))
		var pauses []time.Duration
		if status >= 500 || slices.Contains([]int{408, 409, 425, 429}, status) {
			pauses = []time.Duration{500 * time.Millisecond, time.Second}
		}
		if wantError(t, err, fmt.Sprint("HTTP ", status)); len(r.calls) != len(pauses)+1 || !slices.Equal(r.pauses, pauses) {
			t.Errorf("%d: %d calls, after pauses of %v", status, len(r.calls), r.pauses)
		}
	}
}

func TestRetries(t *testing.T) {
	r := newRig(t, local, func(n int, w http.ResponseWriter, _ *http.Request) {
		switch n {
		case 0:
			panic(http.ErrAbortHandler)
		case 1:
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(529)
		default:
			io.WriteString(w, goodReply)
		}
	})
	if _, err := r.Ask(t.Context(), request(t)); err != nil || !slices.Equal(r.pauses, []time.Duration{500 * time.Millisecond, 7 * time.Second}) || r.calls[0] != r.calls[2] {
		t.Errorf("%v after pauses of %v", err, r.pauses)
	}

	busy := func(after string) *rig {
		return newRig(t, local, func(_ int, w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", after)
			w.WriteHeader(http.StatusTooManyRequests)
		})
	}
	long, once, cancelled := busy("3600"), busy("1"), busy("30")
	_, err := long.Ask(t.Context(), request(t))
	wantError(t, err, "a wait of 1h0m0s")
	_, err = once.AskOnce(t.Context(), request(t))
	wantError(t, err, "429")
	ctx, cancel := context.WithCancel(t.Context())
	cancelled.server.pause = func(ctx context.Context, d time.Duration) error { cancel(); return pause(ctx, d) }
	if _, err = cancelled.Ask(ctx, request(t)); !errors.Is(err, context.Canceled) || len(long.calls)+len(once.calls)+len(cancelled.calls) != 3 {
		t.Errorf("%v, after %d, %d and %d calls", err, len(long.calls), len(once.calls), len(cancelled.calls))
	}

	now := time.Date(2031, 3, 9, 12, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Duration{"1.5": 1500 * time.Millisecond, "Sun, 09 Mar 2031 12:00:20 GMT": 20 * time.Second, "Sun, 09 Mar 2031 11:00:00 GMT": 0, "-4": 0, "NaN": 0, "soon": 0, "1e99": 1e6 * time.Second} {
		if got := retryAfter(header, now); got != want {
			t.Errorf("Retry-After %q is %s", header, got)
		}
	}
}

func TestAnErrorsWords(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		tooLong    bool
	}{
		{401, `{"detail":"own-key-8842 is unknown"}`, `401 "••• is unknown"; set LEANBROWSER_JUDGE_KEY`, false},
		{422, `{"detail":[{"loc":["body"],"msg":"field required"}]}`, `422 "field required"`, false},
		{422, `{"error":"9001 tokens; the limit is 8192"}`, `"9001 tokens`, true},
		{400, `{"error":{"message":"request exceeds the available context size"}}`, "context size", true},
		{429, `{"message":"too many tokens\n\u001b[2Ja minute"}`, `"too many tokens [2Ja minute"`, false},
		{529, "overloaded", `529 "overloaded"; try again`, false},
		{404, "<html>", "404; it has no /v1/systemone", false},
	} {
		r := newRig(t, local, func(_ int, w http.ResponseWriter, _ *http.Request) { http.Error(w, c.body, c.status) })
		_, err := r.Ask(t.Context(), request(t))
		if wantError(t, err, c.want); TooLong(err) != c.tooLong {
			t.Errorf("TooLong(%v) is %t", err, !c.tooLong)
		}
	}
}

func TestMalformedReplies(t *testing.T) {
	for _, c := range [][3]string{
		{goodReply, "", "not the JSON"}, {goodReply, "<html>", "not the JSON"}, {goodReply, "[]", "not the JSON"}, {goodReply, "null", "is missing"},
		{`}}`, `}`, "not the JSON"}, {`"m"`, `"` + strings.Repeat("m", maxReplyBytes) + `"`, "larger than"},
		{`"answers"`, `"other"`, `"n" is missing`}, {`{"type":"noul","noul":0.25}`, "null", `"n" is missing`}, {`{"type":"noul","noul":0.25}`, "0.25", "wrong type"},
		{`"type":"noul"`, `"type":"score"`, "is not a noul"}, {`"type":"noul",`, "", "is not a noul"},
		{`,"noul":0.25`, "", "no noul"}, {"0.25", "null", "no noul"}, {"0.25", "1.01", "no noul"}, {"0.25", "-0.1", "no noul"}, {"0.25", `"0.25"`, "wrong type"}, {"0.25", "true", "wrong type"}, {"0.25", "NaN", "not the JSON"},
		{`"choice":"a"`, `"choice":"b"`, "none of the options"}, {`"choice":"a",`, "", "none of the options"}, {`"choice":"a"`, `"choice":1`, "wrong type"},
		{`"probabilities":{"a":0.75},`, "", "no probabilities"}, {`{"a":0.75}`, `{"a":0.75,"b":0.1}`, "not offered"}, {"0.75", "75", "probability outside"}, {`{"a":0.75}`, "[0.75]", "wrong type"},
		{`"confidence":0.5`, `"confidence":2`, "confidence outside"},
		{`"score":1.5,`, "", "no score"}, {"1.5", "2.5", "no score from 0 to 2"}, {`"2":0.5`, `"3":0.5`, "not offered"},
		{"2000000", "-1", "usage is negative"}, {"2000000", `"many"`, "not the JSON"},
	} {
		r := newRig(t, local, says(strings.Replace(goodReply, c[0], c[1], 1)))
		_, err := r.Ask(t.Context(), request(t))
		if wantError(t, err, "malformed", c[2]); len(r.calls) != 1 {
			t.Errorf("%.40s was tried %d times", c[1], len(r.calls))
		}
	}
}

func TestRepliesThatTheContractAllows(t *testing.T) {
	for _, c := range [][2]string{
		{`{"0":"low"}`, `["low","middle","high"]`}, {`"answers":{`, `"extra":1,"answers":{"unasked":7,`}, {`{"a":0.75}`, `{"a":1.0000001,"z":0}`},
		{`,"usage":{"input_tokens":2000000,"output_tokens":3}`, ""}, {`"m"`, `"own-key-8842"`},
	} {
		reply, err := newRig(t, local, says(strings.Replace(goodReply, c[0], c[1], 1))).Ask(t.Context(), request(t))
		if err != nil || len(reply.Answers) != 3 || reply.Usage.InputTokens == 0 || reply.Model == local.Key {
			t.Errorf("%s: %+v, %v", c[1], reply, err)
		}
	}
}

func TestBadRequestsAreNotSent(t *testing.T) {
	for _, c := range [][3]string{
		{`}}}`, "\n}}", "line 2"}, {`"state":"s",`, "", "must look like"}, {`"questions"`, `"question"`, "did you mean questions"}, {questions, `{"state":1,"questions":{}}`, "no question"},
		{`"noul"`, `"bool"`, "noul, choice or score"}, {`"instructions":"?"}`, `"instructions":" "}`, "no instructions"}, {`"?"}`, `"?","criteria":{"yes":""}}`, "true and false"},
		{`"z":"last",`, "", "2 to 255"}, {`{"z":"last","a":"first"}`, `["z","a"]`, "by key"}, {`"z"`, `""`, "key of its own"}, {`"low",`, strings.Repeat(`"low",`, 9), "2 to 10"},
	} {
		_, err := ParseRequest(strings.Replace(questions, c[0], c[1], 1))
		wantError(t, err, c[2])
	}
}

func TestARequestAsPeopleWriteIt(t *testing.T) {
	got, err := ParseRequest("// mine\n" + strings.NewReplacer(`"noul"`, `" Noul"`, `"high"]`, `"high",]`).Replace(questions))
	if err != nil || asText(got.wire("")) != asText(request(t).wire("")) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestRecognisingAJudge(t *testing.T) {
	for models, want := range map[string]string{
		`{"models":[{"name":"kev","run":"r1"}]}`:                 "kev 0.482 0.482",
		`{"data":[{"id":"a"},{"id":"kev","base":"Qwen"}]}`:       "kev 0.482 0.482",
		`{"models":[{"name":"q.gguf"}]}`:                         "readout 0.174 0.174",
		`{"object":"list","data":[{"id":"q","object":"model"}]}`: "readout 0.174 0.174",
		`{"models":[{"name":"jev","description":"a gateway"}]}`:  "unknown 0.482 0.482",
		`{"models":[{}]}`: "unknown 0.482 0.482", `{"models":[]}`: "unknown 0.482 0.482", "<html>": "unknown 0.482 0.482",
	} {
		if p, _ := newRig(t, local, says(models)).Identify(t.Context()); fmt.Sprint(p.Kind, " ", p.Bar, p.LastBar) != want || p.Limits.Tokens != 8192 || p.Why == "" {
			t.Errorf("%s is %+v", models, p)
		}
	}
	hosted := newRig(t, Config{HostedKey: "k"}, says(""))
	if p, err := hosted.Identify(t.Context()); err != nil || fmt.Sprint(p.Kind, " ", p.Bar, p.LastBar) != "hosted 0.85 0.7" || len(hosted.dialled) > 0 {
		t.Errorf("%+v, %v, after dialling %v", p, err, hosted.dialled)
	}
	if p := newRig(t, Config{HostedKey: "k", Bar: new(0.9)}, says("")).assume(); p.Bar != 0.9 || p.LastBar != 0.9 {
		t.Errorf("%+v", p)
	}
}

func TestTheTokenEstimateIsHigh(t *testing.T) {
	codec, err := tokenizer.Get(tokenizer.Cl100kBase)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"Start a trial of the Team plan today.", `| [e1234 button Send] | 2031-03-09 | $1,204.50 |`, "配送先の住所を入力してください", "Введите адрес доставки", "🌲🪵🧭"} {
		if counted, _ := codec.Count(text); Tokens(text) < counted {
			t.Errorf("%q has %d tokens, and the estimate is %d", text, counted, Tokens(text))
		}
	}
}
