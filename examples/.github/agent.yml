# Four tasks for maintenance.yml, written for an npm project. Save as .github/agent.yml.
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
      With the dependencies tool, see which packages are outdated. Update one, or a few that belong together, and fix
      whatever that breaks. Leave alone what a maintainer has turned down.
    max_cost_usd: 3

  bug-hunt:
    prompt: Look for bugs in the code that has changed most in the last month, by `git log`.
    output: issues
    max_cost_usd: 3

  stale-docs:
    prompt: >-
      Compare README.md and docs/ with the code. Correct commands, options, defaults and paths that are no longer true.
      Change only documentation, and do not reword what is right. If nothing is stale, change nothing.
    setup: none
    verify: none
    effort: medium
    max_cost_usd: 1
