# Model-labelled cases for the rules that the pages of the corpus do not call on.
#
# was:   the fingerprint. Unless it says otherwise, it is a button at main/button and [100, 100] of the page /.
# now:   the page's elements. Each is the recorded one, but for the fields of browser.Element that it gives.
# value: a var's value, wherever it stands in the fingerprint.
# want:  exact N or healed N for the element that is taken, ambiguous, doubtful (left to a rescue command) or refused.

# Names
- {case: a written label, was: {label: Find, path: "", position: null}, now: [{name: Go, label: Other}, {name: Look}], want: exact 1}
- {case: a written id that nothing has, was: {attributes: {id: q}, path: "", position: null}, now: [{attributes: {id: z}}], want: refused}
- {case: a tooltip as the name, was: {name: Old revisions, label: "Old revisions [o]"}, now: [{name: "Old revisions [o]", label: ""}], want: exact 0}
- {case: a caption that now shows, was: {role: link, name: "Create this page [e]", label: Create this page, attributes: {href: ".?", query: aa}}, now: [{name: Create this page, label: "Create this page [e]", attributes: {href: ".?", query: bb}}], want: exact 0}
- {case: an icon that was redrawn, was: {name: icon, attributes: {icon: aa}}, now: [{attributes: {icon: bb}}], want: healed 0}
- {case: a count in a badge, was: {name: Inbox 3, label: Inbox}, now: [{name: Inbox 12}], want: exact 0}
- {case: a count in a link, was: {role: link, name: 3 Open, attributes: {href: /open}}, now: [{name: 4 Open}], want: exact 0}
- {case: a synonym of a var's value, value: Photos, was: {name: Photos}, now: [{name: Images}], want: refused}

# Roles
- {case: the link that stood by the button, was: {name: Export, peers: [Export]}, now: [{role: link}], want: doubtful}
- {case: another role and a synonym, was: {name: Save}, now: [{role: link, name: Store}], want: doubtful}
- {case: a slider for a text field, was: {role: textbox, name: Size}, now: [{role: slider}], want: doubtful}

# Other words
- {case: a code in place of a password, was: {role: textbox, name: Your PIN, attributes: {type: password}}, now: [{name: PIN, attributes: {type: ""}}], want: doubtful}
- {case: a synonym that submits nothing, was: {name: Save, attributes: {type: submit}}, now: [{name: Store, attributes: {type: button}}], want: doubtful}
- {case: one is left of two synonyms, was: {name: Delete, peers: [Remove]}, now: [{name: Erase}], want: doubtful}
- {case: brackets far from the spot, was: {name: Export}, now: [{name: "[Export]", y: 900}], want: healed 0}
- {case: a synonym in another view, was: {name: Save, near: [Your data], attributes: {id: a, class: b}}, now: [{name: Store, near: [Cards], path: aside/p/button, attributes: {id: "", class: ""}}], want: doubtful}
- {case: a synonym with only the spot, was: {name: Save, attributes: {id: a, class: b}}, now: [{name: Store, path: aside/p/button, attributes: {id: "", class: ""}}], want: doubtful}
- {case: a synonym with the spot and the path, was: {name: Save, attributes: {id: a, testid: a}}, now: [{name: Store, attributes: {id: "", testid: ""}}], want: healed 0}
- {case: a synonym far down the section, was: {name: Save, section: Profile}, now: [{name: Store, y: 900}], want: doubtful}
- {case: a synonym in a row that has moved, was: {name: Delete, key: Ann, near: [Ann], in_row: true, path: tr/td/button}, now: [{name: Remove, near: [Admin, Ann], y: 900}], want: healed 0}
- {case: a synonym that has moved with its id, was: {name: Save, attributes: {id: a}}, now: [{name: Store, y: 900}], want: healed 0}
- {case: a synonym that has moved with its text, was: {name: Save, near: [Your data]}, now: [{name: Store, y: 900}], want: healed 0}
- {case: an id made from the label, was: {role: textbox, name: Nickname, attributes: {id: nickname}}, now: [{name: Handle}], want: healed 0}
- {case: a longer text, was: {role: text, name: Pears, section: Fruit}, now: [{name: Pears fruit}], want: doubtful}
- {case: more words and another test id, was: {name: Save, section: Profile, attributes: {testid: a}}, now: [{name: Save profile, attributes: {testid: b}}], want: doubtful}
- {case: an action more, was: {name: Save, attributes: {id: a}}, now: [{name: Save and close}], want: doubtful}
- {case: the other way round, was: {name: Miles to km}, now: [{name: Km to miles}], want: doubtful}
- {case: a word for another with the same id, was: {name: Save draft, attributes: {id: a}}, now: [{name: Save template}], want: doubtful}
- {case: an unknown word in front, was: {name: Save, attributes: {id: a}}, now: [{name: Nemoj save}], want: doubtful}
- {case: Delete gains the page's title, was: {name: Delete}, now: [{name: Delete account, subject: Your account}], want: doubtful}
- {case: Delete gains its heading, was: {name: Delete, section: Account}, now: [{name: Delete account}], want: healed 0}
- {case: more words with the same id, was: {name: Export, attributes: {id: a}}, now: [{name: Export invoices}], want: healed 0}
- {case: more words in a known language, was: {name: Reports, attributes: {id: a}}, now: [{name: Reports overview, language: en}], want: healed 0}
- {case: more words in an unknown language, was: {name: Raportit, attributes: {id: a}}, now: [{name: Raportit pois, language: fi}], want: doubtful}
- {case: a word that its row says is dropped, was: {name: Edit invoice, key: Invoice 7, near: [Invoice 7], in_row: true}, now: [{name: Edit, y: 500}], want: healed 0}
- {case: the action becomes a noun, was: {name: Export invoice entry}, now: [{name: Invoice export}], want: doubtful}
- {case: only Cancel is left, was: {name: Cancel order, section: Order}, now: [{name: Cancel}], want: doubtful}
- {case: the last of three words is dropped, was: {name: Export invoice footer}, now: [{name: Export invoice}], want: healed 0}

# Rows and keys
- {case: a var's row is gone and its id stays, value: Bob, was: {name: Edit, key: Bob, near: [Bob], namesakes: 1}, now: [{near: [Ann]}], want: refused}
- {case: a link keeps its address in a renamed row, was: {role: link, name: Annual report, key: Ann, near: [Ann], in_row: true, attributes: {href: /report}}, now: [{near: [Anne]}], want: exact 0}
- {case: an id in a renamed form, was: {role: textbox, name: Street, key: Home, near: [Home], namesakes: 1, attributes: {id: home-street}}, now: [{near: [Where you live]}], want: healed 0}
- {case: another card, was: {name: Remove, key: Visa, near: [Visa, "•••• 4242"], in_row: true}, now: [{near: [Visa, "•••• 1881"]}], want: refused}
- {case: the key is only in the name, was: {name: Rename main, key: main, near: [main], section: Branches, in_row: true}, now: [{near: []}], want: exact 0}
- {case: the heading is now that of the form above, was: {name: Save, key: Home, section: Home, near: [Street, Home], namesakes: 1}, now: [{section: Work, near: [Street, Street, Home]}], want: doubtful}
- {case: the key heads the next card, was: {name: Buy, key: Jug, section: Jug, near: [In stock, Jug], in_row: true}, now: [{section: Mug, near: [Mug, Jug]}], want: refused}
- {case: other text before the key in its old place, was: {name: Open, key: Ann, near: [Away, Ann], namesakes: 1}, now: [{near: [Online, Ann]}], want: exact 0}
- {case: a new column before the key, was: {name: Edit, key: Ann, near: [Ann], in_row: true, path: tr/td/button}, now: [{near: [Admin, Ann]}], want: exact 0}

# Places
- {case: into a frame with its id, was: {name: Pay, attributes: {id: pay}}, now: [{frame: Checkout}], want: healed 0}
- {case: a twin keeps its id, was: {name: Go, namesakes: 1, attributes: {id: go}}, now: [{namesakes: 0, path: nav/button, y: 900}], want: exact 0}
- {case: a link that moved and kept its address, was: {role: link, name: Help, near: [Menu], attributes: {href: /help}}, now: [{near: [Footer], y: 900}], want: exact 0}
- {case: a namesake in the section leads elsewhere, was: {role: link, name: More, key: News, section: News, near: [Storm], namesakes: 1, attributes: {href: /storm}}, now: [{near: [Vote], attributes: {href: /vote}}], want: doubtful}
- {case: another issue's page, was: {name: Close issue, section: Gate, near: [Seen on Monday], page: /issues/1}, now: [{section: Fence, near: [Paint it], page: /issues/2}], want: exact 0}
- {case: a contrary heading, was: {name: Continue, section: Enable sync}, now: [{section: Disable sync}], want: refused}
- {case: one word in a form for another job, was: {name: Run, near: [Clear cache], attributes: {action: /jobs}}, now: [{near: [Wipe database]}], want: doubtful}
- {case: Next month by another month, was: {name: Next month, near: [March 2027]}, now: [{near: [April 2027]}], want: healed 0}
- {case: an id by other text, was: {name: Edit, near: [Last saved on Monday], attributes: {id: edit}}, now: [{near: [Never saved]}], want: healed 0}
- {case: a field by other text in its form, was: {role: textbox, name: Town, near: [Step one], attributes: {name: town, action: /a}}, now: [{near: [Step two]}], want: healed 0}
- {case: a heading of the same pattern, was: {role: textbox, name: Street, section: Home address}, now: [{section: Work address}], want: doubtful}
- {case: a text of the same pattern, was: {name: Save, near: [Home address]}, now: [{near: [Work address]}], want: doubtful}
- {case: a link by other text leads elsewhere, was: {role: link, name: Summary, near: [Storm], attributes: {href: /storm}}, now: [{near: [Vote], attributes: {href: /vote}}], want: doubtful}
- {case: the name and nothing else, was: {name: Save, near: [Your data], attributes: {id: a, class: b}}, now: [{near: [Cards], path: aside/p/button, y: 300, attributes: {id: "", class: ""}}], want: doubtful}
- {case: far off under another heading, was: {name: Save, section: Profile, attributes: {class: b}}, now: [{section: Billing, y: 900}], want: doubtful}

# Headings
- {case: a row in another list, was: {name: Delete, key: Milk, near: [Milk], in_row: true, section: To do}, now: [{section: Done, outside: true}], want: exact 0}
- {case: a dialog's field keeps its id, was: {role: textbox, name: Title, section: Lunch, attributes: {id: title, layer: dialog}}, now: [{section: Review}], want: healed 0}
- {case: Next month in a date picker, was: {name: Next month, section: March, attributes: {layer: dialog}}, now: [{section: April}], want: healed 0}
- {case: Mark as read under another subject, was: {name: Mark as read, section: Lunch}, now: [{section: Review}], want: doubtful}
- {case: a row under a reworded heading, was: {name: Edit, key: Ann, near: [Ann], in_row: true, section: Staff}, now: [{section: People}], want: healed 0}

# What decides between two
- {case: the address, was: {role: link, name: Help, attributes: {href: /help}}, now: [{attributes: {href: /faq}}, {}], want: exact 1}
- {case: the test id, was: {name: Save, attributes: {testid: a}}, now: [{attributes: {testid: b}}, {}], want: exact 1}
- {case: the id, was: {name: Save, attributes: {id: a}}, now: [{attributes: {id: b}}, {}], want: exact 1}
- {case: the name attribute, was: {name: Save, attributes: {name: a}}, now: [{attributes: {name: b}}, {}], want: exact 1}
- {case: the icon, was: {name: Save, attributes: {icon: a}}, now: [{attributes: {icon: ""}}, {}], want: exact 1}
- {case: the label, was: {name: Save, label: Keep the draft}, now: [{label: Publish}, {}], want: exact 1}
- {case: the form with the class, was: {name: Save, attributes: {action: /a, class: b}}, now: [{attributes: {action: "", class: ""}}, {}], want: exact 1}
- {case: never the place, was: {name: Save}, now: [{path: aside/button, y: 900}, {}], want: ambiguous}
- {case: two links to one address, was: {role: link, name: Help}, now: [{attributes: {href: /help}}, {attributes: {href: /help}}], want: exact 0}
- {case: two links to two addresses, was: {role: link, name: Help}, now: [{attributes: {href: /help}}, {attributes: {href: /faq}}], want: ambiguous}
