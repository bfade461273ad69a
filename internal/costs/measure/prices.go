package measure

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// ListPrices is the file of prices that is used unless another is given.
//
//go:embed prices.json
var ListPrices string

var pricesFormat = store.Format{Name: "prices", Version: 1}

const maxPricesBytes = 1 << 20

// Prices are US dollars for a million tokens, by model.
type Prices struct {
	asOf string
	// tiers holds each model's prices, that of the shortest prompts first.
	tiers map[string][]price
}

type price struct {
	Model      string   `json:"model"`
	Input      *float64 `json:"input"`
	CacheWrite *float64 `json:"cache_write"`
	// CacheWriteHour is twice Input unless it is given.
	CacheWriteHour *float64 `json:"cache_write_1h"`
	CacheRead      *float64 `json:"cache_read"`
	Output         *float64 `json:"output"`
	// UpToTokens is the largest context that the price is for.
	UpToTokens float64 `json:"up_to_tokens"`
	AsOf       string  `json:"as_of"`
}

// LoadPrices reads a file of prices. With no path it gives ListPrices.
func LoadPrices(path string) (*Prices, error) {
	text := ListPrices
	if path != "" {
		var err error
		if text, err = store.ReadText(path, maxPricesBytes); err != nil {
			return nil, err
		}
	}
	prices, err := parsePrices(path, text)
	if err != nil && !errors.Is(err, store.ErrNewer) {
		err = fmt.Errorf("%s: %w; 'leanbrowser-mcp measure --show-prices' prints a file to start from", path, err)
	}
	return prices, err
}

func parsePrices(path, text string) (*Prices, error) {
	text = store.PlainJSON(text)
	var file struct {
		Schema string  `json:"schema"`
		AsOf   string  `json:"as_of"`
		Models []price `json:"models"`
	}
	err := json.Unmarshal([]byte(text), &file)
	if file.Schema != "" {
		if err := pricesFormat.Check(path, file.Schema); errors.Is(err, store.ErrNewer) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("schema should be %s", pricesFormat)
		}
	}
	if err == nil {
		// A misspelt name would leave a price out unseen.
		strict := json.NewDecoder(strings.NewReader(text))
		strict.DisallowUnknownFields()
		err = strict.Decode(&file)
	}
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(store.ExplainJSON(text, err), "json: "))
	}
	if err := checkDate(file.AsOf); err != nil {
		return nil, err
	}
	if len(file.Models) == 0 {
		return nil, errors.New("models lists no prices")
	}
	prices := &Prices{asOf: file.AsOf, tiers: map[string][]price{}}
	for i, p := range file.Models {
		p.AsOf = cmp.Or(p.AsOf, file.AsOf)
		if err := prices.add(p); err != nil {
			return nil, fmt.Errorf("model %d (%.60q): %w", i+1, p.Model, err)
		}
	}
	return prices, nil
}

func checkDate(date string) error {
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return fmt.Errorf("as_of is %.40q, and must be the prices' date, such as 2026-10-25", date)
	}
	return nil
}

func (ps *Prices) add(p price) error {
	if p.CacheWriteHour == nil && p.Input != nil {
		p.CacheWriteHour = new(2 * *p.Input)
	}
	names := []string{"input", "cache_write", "cache_write_1h", "cache_read", "output"}
	for i, dollars := range []*float64{p.Input, p.CacheWrite, p.CacheWriteHour, p.CacheRead, p.Output} {
		if dollars == nil || *dollars < 0 || *dollars > 1e6 {
			return fmt.Errorf("%s must be the dollars for a million tokens, from 0 to 1000000", names[i])
		}
	}
	model := fold.Name(p.Model)
	switch p.UpToTokens = cmp.Or(p.UpToTokens, math.Inf(1)); {
	case model == "":
		return errors.New("model must be the id that transcripts give")
	case p.UpToTokens < 0:
		return errors.New("up_to_tokens must be above 0")
	case slices.ContainsFunc(ps.tiers[model], func(other price) bool { return other.UpToTokens == p.UpToTokens }):
		return errors.New("it is listed twice")
	}
	ps.tiers[model] = append(ps.tiers[model], p)
	slices.SortFunc(ps.tiers[model], func(a, b price) int { return cmp.Compare(a.UpToTokens, b.UpToTokens) })
	return checkDate(p.AsOf)
}

// idAffixes are what snapshots and cloud providers put around a model's id.
var idAffixes = lazy.Regexp(`^([a-z-]+\.)?anthropic[./]|([-@]\d{8})?(-v\d+(:\d+)?)?(\[1m\])?$`)

// of returns a model's prices. A model is never priced as one whose name is only similar.
func (ps *Prices) of(model string) []price {
	model = fold.Name(model)
	if tiers, ok := ps.tiers[model]; ok {
		return tiers
	}
	return ps.tiers[idAffixes().ReplaceAllString(model, "")]
}

// dollars is what a call cost, and the date of its price, which is empty if it has none.
func dollars(tiers []price, u usage) (usd float64, asOf string) {
	for _, p := range tiers {
		if float64(u.context()) <= p.UpToTokens {
			hour := min(u.writtenForHour, u.written)
			return (float64(u.input)**p.Input + float64(u.written-hour)**p.CacheWrite + float64(hour)**p.CacheWriteHour +
				float64(u.reread)**p.CacheRead + float64(u.output)**p.Output) / 1e6, p.AsOf
		}
	}
	return 0, ""
}
