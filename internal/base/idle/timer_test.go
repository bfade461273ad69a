package idle

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestItCountsFromTheEndOfTheLastUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fired atomic.Int32
		timer := After(time.Minute, func() { fired.Add(1) })
		after := func(d time.Duration, want int32) {
			t.Helper()
			if time.Sleep(d); fired.Load() != want {
				t.Fatalf("it has fired %d times, want %d", fired.Load(), want)
			}
		}
		after(time.Hour, 0)
		long := timer.Use()
		timer.Use()()
		after(time.Hour, 0)
		long()
		after(59*time.Second, 0)
		timer.Use()()
		after(59*time.Second, 0)
		after(2*time.Second, 1)
		after(time.Hour, 1)

		After(0, func() { fired.Add(1) }).Use()()
		after(time.Hour, 1)
	})
}
