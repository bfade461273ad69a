package main

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"
)

//go:embed shop.html
var shopHTML string

var (
	pages  = template.Must(template.New("").Parse(shopHTML))
	prices = map[string]int{"Coffee grinder": 48, "Milk jug": 12, "Teapot": 29}
)

const customer = "ada@example.test"

// order is what the shop has on record.
type order struct {
	Number, Product, Address, Delivery string
	Gift                               bool
}

// shop is a site with one customer.
type shop struct {
	password, session string

	mu     sync.Mutex
	cart   []string
	orders []order
}

func newShop() *shop {
	return &shop{password: rand.Text(), session: rand.Text()}
}

func (s *shop) placed() []order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	show := func(page string, data any) { _ = pages.ExecuteTemplate(w, page, data) }
	cookie, err := r.Cookie("session")
	switch route := r.Method + " " + r.URL.Path; {
	case route == "POST /sign-in" && r.FormValue("email") == customer && r.FormValue("password") == s.password:
		http.SetCookie(w, &http.Cookie{Name: "session", Value: s.session, HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case route == "POST /sign-in":
		show("sign-in", "The email or the password is wrong.")
	case err != nil || cookie.Value != s.session:
		show("sign-in", "")
	case route == "GET /":
		show("products", prices)
	case route == "POST /cart" && prices[r.FormValue("product")] > 0:
		s.cart = append(s.cart, r.FormValue("product"))
		fmt.Fprintf(w, "In the cart: %s.", strings.Join(s.cart, ", "))
	case route == "GET /checkout":
		show("checkout", s.cart)
	case route == "POST /orders" && len(s.cart) > 0:
		s.orders = append(s.orders, order{rand.Text()[:6], strings.Join(s.cart, ", "), r.FormValue("address"), r.FormValue("delivery"), r.FormValue("gift") != ""})
		s.cart = nil
		http.Redirect(w, r, "/confirmation", http.StatusSeeOther)
	case route == "GET /confirmation" && len(s.orders) > 0:
		show("confirmation", s.orders[len(s.orders)-1])
	default:
		http.NotFound(w, r)
	}
}
