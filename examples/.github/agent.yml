# Three tasks for maintenance.yml, written for an npm project. Save as .github/agent.yml.
tasks:
  lint-debt:
    prompt: >-
      Run the linter and fix its warnings for one rule, in at most ten files. Keep behaviour as it is.
      Do not disable a rule or add an ignore comment.
    unless: npm run lint -- --max-warnings 0
    allowed_commands: npm run lint *
    verify: [npm run lint, npm test]
    max_cost_usd: 2

  dependency-bump:
    prompt: >-
      Run `npm outdated`, choose one dependency, and move it to its newest version with
      `npm install --ignore-scripts NAME@latest`. Fix whatever that breaks, and name both versions.
    # Replace this with your registry's host, which `npm config get registry` prints. Commands can reach no other.
    allowed_domains: [registry.example.com]
    unless: npm outdated
    allowed_commands: [npm outdated *, npm install --ignore-scripts *, npm ls *]
    max_cost_usd: 3

  stale-docs:
    prompt: >-
      Compare README.md and docs/ with the code. Correct commands, options, defaults and paths that are no longer true.
      Change only documentation, and do not reword what is right. If nothing is stale, change nothing.
    setup: none
    verify: none
    effort: medium
    max_cost_usd: 1
