package journal

import (
	"cmp"
	"slices"
)

const (
	// A line holds sizes and no text, so its tokens are an estimate.
	bytesPerToken = 4
	// pictureTokens is a screen of 1280 by 720 in patches of 28 pixels. A picture's base64 says nothing of that.
	pictureTokens = 1200
)

// Spent is the time of some calls, and their estimated tokens.
type Spent struct {
	MS int64 `json:"ms"`
	// TokensWritten are the calls' arguments, and TokensRead their replies.
	TokensWritten int64 `json:"tokens_written"`
	TokensRead    int64 `json:"tokens_read"`
}

func tokensIn(bytes int64) int64 { return (max(bytes, 0) + bytesPerToken - 1) / bytesPerToken }

func (s *Spent) add(l *line) {
	read := tokensIn(l.BytesOut)
	if n := l.pictures(); n > 0 {
		read = min(read, n*pictureTokens)
	}
	s.MS, s.TokensWritten, s.TokensRead = s.MS+max(l.DurationMS, 0), s.TokensWritten+tokensIn(l.BytesIn), s.TokensRead+read
}

// pictures counts those that a call's reply may have held.
func (l *line) pictures() (n int64) {
	for _, step := range l.Steps {
		if step.Kind == "screenshot" {
			n++
		}
	}
	if l.Tool == "browser_screenshot" || l.Kind == "screenshot" {
		return max(n, 1)
	}
	return n
}

// weight puts time and tokens on the scale that ranks advice.
func (s Spent) weight() float64 {
	return float64(s.MS)/msPerCall + float64((s.TokensWritten+s.TokensRead)*bytesPerToken)/bytesPerCall
}

// costliestFirst keeps the order of rows that cost the same.
func costliestFirst[Row any](list []Row, spent func(Row) Spent) {
	slices.SortStableFunc(list, func(a, b Row) int { return cmp.Compare(spent(b).weight(), spent(a).weight()) })
}
