let state = {cart: JSON.parse(localStorage.getItem('cart') ?? '[]')};
const listeners = new Set();

export const store = {
  getState: () => state,
  subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  },
  add(product) {
    state = {cart: [...state.cart, product]};
    localStorage.setItem('cart', JSON.stringify(state.cart));
    listeners.forEach(listener => listener());
  },
};

if (import.meta.env.DEV) window.store = store;
