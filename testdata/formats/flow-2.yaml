schema: leanbrowser-flow/2
vars:
  who:
  number: none
steps:
  - flow: sign-in
    vars: {user: '${who}'}
    if: Sign in

  - kind: extract
    css: '#number'
    into: number
    if: Order placed
    unless: Out of stock
