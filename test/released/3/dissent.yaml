# Generated data. The signing key inside dissent.db.gz was made for this test alone.
timezone: Europe/Berlin
defaults:
  claims: { error_rate: 0.3, catch_rate: 0.8 }
panels:
  board: { seats: [judge, second], needs: 2, guards: mail }
pairs:
  - maker: drafter
    checker: judge
    canaries: { via: { command: [echo, '{"verdict": "approve"}'] } }
  - { maker: mailer, checker: tone, guards: dissent }
gate:
  transports:
    email: { command: [cat], addressed: true }
  standing:
    - { name: receipts, key: receipts, action_class: email, recipients: books@example.com, max_per_day: 3, until: 2027-03-01 }
