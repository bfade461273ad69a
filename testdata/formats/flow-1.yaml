schema: leanbrowser-flow/1
description: Publish a post
vars:
  title: First post
  topic:
  password: {concealed: true}
steps:
  - kind: navigate
    url: https://blog.example/login
    check: {url: /login, no_error: true}

  - kind: type
    css: '#pass'
    text: ${password}
    submit: true
    fingerprint: {for: '#pass', role: textbox, name: Password, attributes: {id: pass, type: password}, page: /login, path: form/input, position: [160, 18]}

  - kind: drag
    name: ${title}
    to: ${topic}
    tab: 1
    check: {url: '/posts/:id', text: '${title} moved', added: '${title}', gone: Drafts, closed: Move, changed: true, no_error: true}
    fingerprint: {name: '${title}', label: Post, near: [Drafts], in_row: true, section: Posts, peers: [Older], frame: board, path: ul/li, position: [90, 200]}
    to_fingerprint: {role: listbox, name: '${topic}', key: [Topics], namesakes: 1, position: [600, 200]}
