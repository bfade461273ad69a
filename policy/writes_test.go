package policy

import (
	"strings"
	"testing"
)

func TestAWriteRuleHoldsForEverySpellingOfItsHost(t *testing.T) {
	p, err := New(Config{ReadOnly: []string{"Bücher.test", "*.bank.test", "127.0.0.1:81"}, Confirm: []string{"pay.bank.test", "shop.test."}})
	if err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{
		"xn--bcher-kva.test": "--read-only xn--bcher-kva.test", "BÜCHER.test.": "--read-only xn--bcher-kva.test",
		"0x7f.1": "--read-only 127.0.0.1:81", "::ffff:7f00:1": "--read-only 127.0.0.1:81",
		"pay.bank.test": "--read-only *.bank.test", "SHOP.test": "--confirm shop.test",
		"shop.test..": "--read-only '*'", "": "--read-only '*'",
		"bank.test": "", "www.shop.test": "", "localhost": "",
	} {
		if rule, guarded := p.WriteRule(host, 81); guarded != (want != "") || (guarded && rule.String() != want) {
			t.Errorf("%q has the rule %v (%t), not %q", host, rule, guarded, want)
		}
	}
}

func TestAStarIsEveryHostAndASwitchIsNone(t *testing.T) {
	for want, config := range map[string]Config{
		"--confirm '*'":   {Confirm: []string{"*"}},
		"--read-only '*'": {ReadOnly: []string{" * "}, Confirm: []string{"shop.test"}},
	} {
		p, _ := New(config)
		if rule, guarded := p.WriteRule("shop.test", 443); !guarded || !p.GuardsWrites() || rule.String() != want {
			t.Errorf("%+v gives %v, not %s", config, rule, want)
		}
	}
	for _, value := range []string{"true", "1", "", "https://shop.test/", "shop.*"} {
		if _, err := New(Config{ReadOnly: []string{value}}); err == nil || !strings.Contains(err.Error(), "--read-only") {
			t.Errorf("%q: %v", value, err)
		}
	}
	none, _ := New(Config{})
	if _, guarded := none.WriteRule("", 0); guarded || none.GuardsWrites() {
		t.Error("writes are guarded with neither flag")
	}
}
