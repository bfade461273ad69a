// These types are compiled away, so the lines below them move.
interface Price {
  cents: number;
}

interface Product {
  name: string;
  price: Price;
}

export function total(products: Product[]): string {
  let cents = 0;
  for (const product of products) {
    cents += product.price.cents; // BUG: a sample has no price.
  }
  return (cents / 100).toFixed(2);
}
