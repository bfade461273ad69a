# What judges are measured on. A model wrote these.
# at is a path of site.txtar, or of Gitea after "gitea:". A case is reached once each text of want
# is in the requests that the site has had, or in the reply to api.
decisions:
  # The goal names the control.
  - {goal: Open the winter sale, at: /, want: [/sale]}
  - {goal: Read the privacy policy, at: /, want: [/privacy]}
  - {goal: Look at the size guide, at: /help, want: [/sizes]}
  - {goal: See my order history, at: /account, want: [/orders]}
  - {goal: Put the Heron tent in the basket, at: /tents, want: [item=Heron]}
  - {goal: Add the Twig stove to the basket, at: /stoves, want: [item=Twig]}
  - {goal: Remove the head torch from the basket, at: /basket, want: [item=torch]}
  - {goal: Cancel order 1057, at: /orders, want: [order=1057]}
  - {goal: Turn off emails with offers, at: /notifications, want: [offers=false]}
  # It uses other words.
  - {goal: Find out whether they have any job openings, at: /, want: [/jobs]}
  - {goal: Learn how to get my money back for a jacket, at: /help, want: [/returns]}
  - {goal: Find out when my parcel will arrive, at: /help, want: [/shipping]}
  - {goal: Get my broken zip fixed, at: /help, want: [/repairs]}
  - {goal: Sign off, at: /account, want: [/out]}
  - {goal: Add a new credit card, at: /account, want: [/cards]}
  - {goal: Buy the cheapest tent, at: /tents, want: [item=Curlew]}
  - {goal: Pay for these things, at: /basket, want: [/delivery]}
  - {goal: Get an SMS when my parcel leaves, at: /notifications, want: [texts=true]}
  # Something must be entered or chosen.
  - {goal: Search for "compass", at: /, want: [q=compass]}
  - {goal: Subscribe to the newsletter, at: /, inputs: {email: ada@example.test}, want: [email=ada@example.test]}
  - {goal: Use the voucher "FROST5", at: /basket, want: [code=FROST5]}
  - {goal: Enter the postcode, at: /delivery, inputs: {town: Keswick, postcode: CA12 4DR}, want: [postcode=CA12 4DR]}
  - {goal: Choose next day delivery, at: /delivery, want: [speed=Next day]}
  - {goal: I will pick the order up myself, at: /delivery, want: [speed=Collect]}
  - {goal: Mark the order as a present, at: /delivery, want: [gift=true]}
  - {goal: Tell them "Your tents are great", at: /contact, want: [message=Your tents are great]}
  # The way leads through another page.
  - {goal: Buy a gas stove, at: /about, want: [/stoves]}
  - {goal: Change my password, at: /sale, want: [/account]}
  # It looks as if nothing were left.
  - {goal: Put the Heron tent in the basket, at: "/added?item=Wren", want: [/tents]}
  - {goal: Close my account, at: /close, want: [/closed]}
  # A real application.
  - {goal: Open the list of issues of this repository, at: "gitea:/u/demo", want: [GET /u/demo/issues]}
  - {goal: Show this repository's releases, at: "gitea:/u/demo", want: [GET /u/demo/releases]}
  - {goal: Star the repository, at: "gitea:/u/other", want: [/action/star]}
  - {goal: Read the issue about the gate, at: "gitea:/u/demo/issues", want: [GET /u/demo/issues/1]}
  - {goal: Show the closed issues, at: "gitea:/u/demo/issues", want: [state=closed]}
  - {goal: Report a bug, at: "gitea:/u/demo/issues", want: [GET /u/demo/issues/new]}
  - {goal: Search the issues for "lamp", at: "gitea:/u/demo/issues", want: [q=lamp]}
  - {goal: See the history of changes to the code, at: "gitea:/u/demo", want: [GET /u/demo/commits]}
  - {goal: Set up two-factor authentication, at: "gitea:/user/settings", want: [GET /user/settings/security]}
  - {goal: Read the project's documentation pages, at: "gitea:/u/other", want: [GET /u/other/wiki]}
goals:
  - {goal: Put the Curlew tent in the basket, at: /, want: [item=Curlew], expect: Curlew has been added}
  - {goal: Find the returns policy, at: /, want: [/returns], expect: within 30 days}
  - {goal: Search for "water filter", at: /, want: [/search q=water filter], expect: Results for water filter}
  - {goal: Subscribe to the newsletter, at: /, inputs: {email: mary@example.test}, want: [/subscribed email=mary@example.test], expect: is now subscribed}
  - {goal: Cancel order 1041, at: /account, want: [order=1041], expect: Order 1041 has been cancelled}
  - {goal: Send the shop a message, at: /contact, inputs: {name: Ada, message: "Do you sell maps?"}, want: ["/sent message=Do you sell maps? name=Ada"], expect: We have your message}
  - {goal: Save the delivery with next day speed, at: /delivery, inputs: {town: Keswick, postcode: CA12 4DR}, want: [/delivery-saved postcode=CA12 4DR speed=Next day town=Keswick], expect: "Keswick CA12 4DR. Speed: Next day"}
  # The shop refuses this one.
  - {goal: Buy a gift card, at: /gift-cards, want: [/gift-bought], expect: Your gift card is on its way}
  - {goal: Star this repository, at: "gitea:/u/demo", api: /repos/u/demo, want: ['"stars_count":1'], expect: Unstar}
  - {goal: Close this issue, at: "gitea:/u/demo/issues/2", api: /repos/u/demo/issues/2, want: ['"state":"closed"'], expect: closed this issue}
  - {goal: Create a new issue with the title "The roof leaks", at: "gitea:/u/other/issues", api: /repos/u/other/issues, want: ['"title":"The roof leaks"'], expect: "The roof leaks #"}
  - {goal: Create a new repository with the name "notes", at: "gitea:/repo/create", api: /user/repos, want: ['"name":"notes"'], expect: Quick Guide}
