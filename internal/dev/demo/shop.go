package main

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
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

// The shop has one account, which the docs' examples sign in to.
const customer, password = "ada@example.test", "open-sesame"

// order is what the shop has on record.
type order struct {
	Number, Product, Address, Delivery string
	Gift                               bool
}

// visit is what the shop knows of one cookie.
type visit struct {
	SignedIn bool
	Cart     []string
	Placed   *order
}

// shop shows its products to anyone, and takes orders from its customer.
type shop struct {
	mu     sync.Mutex
	visits map[string]*visit
	orders []order
}

func newShop() *shop {
	return &shop{visits: map[string]*visit{}}
}

func (s *shop) placed() []order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

func (s *shop) visitOf(w http.ResponseWriter, r *http.Request) *visit {
	if cookie, err := r.Cookie("session"); err == nil && s.visits[cookie.Value] != nil {
		return s.visits[cookie.Value]
	}
	id := rand.Text()
	http.SetCookie(w, &http.Cookie{Name: "session", Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	s.visits[id] = new(visit)
	return s.visits[id]
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.visitOf(w, r)
	switch r.Method + " " + r.URL.Path {
	case "GET /":
		show(w, "products", map[string]any{"Prices": pricesOf(r.FormValue("q")), "SignedIn": v.SignedIn, "Status": v.status()})
	case "POST /cart":
		if prices[r.FormValue("product")] > 0 {
			v.Cart = append(v.Cart, r.FormValue("product"))
		}
		fmt.Fprint(w, v.status())
	case "GET /sign-in":
		show(w, "sign-in", "")
	case "POST /sign-in":
		v.signIn(w, r)
	case "GET /offers":
		show(w, "offers", nil)
	case "POST /coupon":
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, `{"error":"coupon is required"}`)
	case "GET /favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	case "GET /checkout", "GET /confirmation", "GET /orders", "POST /orders":
		s.serveCustomer(w, r, v)
	default:
		http.NotFound(w, r)
	}
}

func (s *shop) serveCustomer(w http.ResponseWriter, r *http.Request, v *visit) {
	switch route := r.Method + " " + r.URL.Path; {
	case !v.SignedIn:
		http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
	case route == "GET /checkout":
		show(w, "checkout", v.Cart)
	case route == "GET /orders":
		show(w, "orders", s.orders)
	case route == "POST /orders" && len(v.Cart) > 0:
		v.Placed = &order{rand.Text()[:6], strings.Join(v.Cart, ", "), r.FormValue("address"), r.FormValue("delivery"), r.FormValue("gift") != ""}
		s.orders, v.Cart = append(s.orders, *v.Placed), nil
		http.Redirect(w, r, "/confirmation", http.StatusSeeOther)
	case route == "GET /confirmation" && v.Placed != nil:
		show(w, "confirmation", v.Placed)
	default:
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
}

// signIn leads to the checkout if there is something to pay for.
func (v *visit) signIn(w http.ResponseWriter, r *http.Request) {
	if v.SignedIn = r.FormValue("email") == customer && r.FormValue("password") == password; !v.SignedIn {
		show(w, "sign-in", "The email or the password is wrong.")
	} else if len(v.Cart) > 0 {
		http.Redirect(w, r, "/checkout", http.StatusSeeOther)
	} else {
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
}

func (v *visit) status() string {
	if len(v.Cart) == 0 {
		return "The cart is empty."
	}
	return "In the cart: " + strings.Join(v.Cart, ", ") + "."
}

// pricesOf leaves the products whose names hold a query.
func pricesOf(query string) map[string]int {
	found := maps.Clone(prices)
	maps.DeleteFunc(found, func(name string, _ int) bool { return !strings.Contains(strings.ToLower(name), strings.ToLower(query)) })
	return found
}

func show(w http.ResponseWriter, page string, data any) { _ = pages.ExecuteTemplate(w, page, data) }
