# Three tasks for maintenance.yml, written for an npm project. Save as .github/agent.yml.
setup: npm ci
verify: npm test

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
      Run `npm update --offline --ignore-scripts` to move the dependencies to the newest versions that package.json
      allows. Fix whatever that breaks, and list the versions that changed.
    # Only setup has a network. Updating a copy there fills npm's cache, and shows whether anything is new.
    setup:
      - npm ci
      - mkdir -p ~/bump && cp package.json package-lock.json ~/bump && cd ~/bump && npm update --ignore-scripts
    unless: cmp package-lock.json ~/bump/package-lock.json
    allowed_commands: [npm update --offline *, npm ls *]
    max_cost_usd: 3

  stale-docs:
    prompt: >-
      Compare README.md and docs/ with the code. Correct commands, options, defaults and paths that are no longer true.
      Change only documentation, and do not reword what is right. If nothing is stale, change nothing.
    setup: []
    verify: none
    effort: medium
    max_cost_usd: 1
