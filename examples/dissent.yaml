# Goes with verdicts.csv, which is generated: a reviewer that stops rejecting anything on 13 September 2026.
pairs:
  - maker: drafter
    checker: reviewer
    claims: { error_rate: 0.15, catch_rate: 0.8 }
    canaries:
      via: { command: [node, reviewer.mjs] }
      kinds: message
  - maker: drafter
    checker: proofreader
    canaries:
      via: { command: [node, proofreader.mjs] }
      kinds: message
