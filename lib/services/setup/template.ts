/** What `dissent init` writes. Settings start with "# " and notes with "## ", so a test can switch them all on. */
export function configTemplate(): string {
  return `## Dissent's config. All of it is optional, and an edit takes effect at once.
## Remove the "# " from the lines that you want. Keep secrets out: write \${NAME} to read an environment variable.

## Days and weeks are counted in this zone, and times with no zone are read in it.
timezone: UTC

## Where you reach the dashboard, for links in alerts and logins from a phone.
# public_url: https://dissent.example.com

## What you believe: the share of proposals that a maker gets wrong, and the share of those that its checker catches.
## Their product is the floor, the least that the checker must reject. Without claims there is no floor, and no floor alarm.
# defaults:
#   claims: { error_rate: 0.05, catch_rate: 0.8 }

## Who is who. \`match\` pools the names in your logs into one party. \`kind\` is model, human or program.
# parties:
#   drafter: { kind: model, model: claude-sonnet-4-5, match: ["drafter-*"] }
#   reviewer: { kind: model, model: gpt-5, version: prompt-1 }

## Pairs are found in the logs by themselves. List one to give it its own claims, or to say how it is built.
# pairs:
#   - maker: drafter
#     checker: reviewer
#     claims: { error_rate: 0.05, catch_rate: 0.8 }
#     sees: proposal          # or rationale, conversation
#     checks: artifact        # or sources, summary
#     configured_by: owner    # or shared, maker
#     goal: find_faults       # or neutral, ship
#     on_error: block         # or approve
#     rejection: final        # or overridable, advisory
#     canaries:
#       via: { command: [python3, review.py] }
#       per_week: 10

## The send gate: which addresses are your own, and how each class of message leaves.
# gate:
#   owner_addresses: [me@example.com]
#   transports:
#     email: { smtp: "\${SMTP_URL}", from: me@example.com }

## Where alerts go.
# alerts:
#   channels:
#     - { webhook: "https://example.com/hook", secret: "\${HOOK_SECRET}" }
`;
}
