# Code, not the prompt, pauses for the user's yes. To change the words, set confirmWords in config.yaml.
confirmSubmit: true
confirmWords:
  - pay
  - buy
  - purchase
  - order
  - checkout
  - book
  - subscribe
  - unsubscribe
  - donate
  - transfer
  - send
  - submit
  - post
  - publish
  - confirm
  - approve
  - delete
  - remove
  - erase
  - discard
  - deactivate
