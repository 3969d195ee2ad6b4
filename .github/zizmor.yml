rules:
  # Release tags, not commit hashes, for these publishers. A hash is only worth having once it has been
  # checked against its repository, which has not been done, and a pasted example pinned to one never
  # gets a fix. Our own CI has no secrets and a read-only token. Any other action needs a hash.
  unpinned-uses:
    config:
      policies:
        actions/*: ref-pin
        mamba-org/setup-micromamba: ref-pin
        OWNER/*: ref-pin

  secrets-outside-env:
    ignore:
      # The first workflow that a maintainer pastes has to work with a plain repository secret:
      # an environment is one more thing to set up, and private repositories on the free plan have none.
      - agent.yml
      - ci-repair.yml
      - dependabot-repair.yml
      - dependency-bump.yml
      - maintenance.yml
      - reusable.yml
      - review.yml
      - two-jobs.yml
