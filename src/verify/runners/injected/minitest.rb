# Listens to the reporter that Minitest passes every result to. Plugins replace the reporters inside it, but not itself.
require_relative 'report'

module PatchbayMinitest
  IN_HOOK = /[`'#](before_|after_)?(setup|teardown)'\z/

  class << self
    attr_accessor :reporter

    def record(result)
      failure = result.skipped? ? nil : result.failure
      error = failure.respond_to?(:error) ? failure.error : failure
      # A spec's methods are numbered, so one more would rename all that follow it.
      titles = [result.klass.to_s, result.name.sub(/\Atest_\d{4}_/, '')]
      file = result.source_location.first
      file = file == 'unknown' ? nil : File.expand_path(file, @folder)
      PatchbayReport.test(file, titles, result.skipped? ? 'skipped' : status_of(error), error)
    end

    def status_of(error)
      return 'passed' unless error
      return 'not_loaded' if PatchbayReport.not_loaded?(error)

      Array(error.backtrace).grep(IN_HOOK).empty? ? 'failed' : 'unfinished'
    end

    def begin_run(reporter)
      PatchbayReport.open('minitest')
      @folder = Dir.pwd
      self.reporter = reporter
    end

    # Minitest runs nothing if the process is already ending with an error.
    def record_load_error(error)
      return if PatchbayReport.open? || PatchbayReport::INSIDE_A_TEST || error.is_a?(SystemExit)
      return unless defined?(::Minitest) && ::Minitest.class_variable_get(:@@installed_at_exit)

      places = [error.message[/\A[^:\n]+\.rb(?=:\d)/], *error.backtrace.map { |line| line[/\A[^:]+/] }].compact
      PatchbayReport.open('minitest')
      PatchbayReport.stopped_early = true
      PatchbayReport.test(places.grep(%r{(_test|_spec|(\A|/)test_[^/]+)\.rb\z}).first, [], 'not_loaded', error)
    end
  end

  # Any later reporter belongs to a test of Minitest itself, or of a plugin.
  def start
    PatchbayReport.safely { PatchbayMinitest.begin_run(self) } unless PatchbayMinitest.reporter
    super
  end

  def record(result)
    PatchbayReport.safely { PatchbayMinitest.record(result) } if equal?(PatchbayMinitest.reporter)
    super
  rescue Interrupt
    # That is how Rails and other plugins stop at the first failure.
    PatchbayReport.stopped_early = true
    raise
  end

  PatchbayReport.prepend_to('Minitest::CompositeReporter', self)
  at_exit do
    error = $!
    PatchbayReport.safely { record_load_error(error) } if error
  end
end
