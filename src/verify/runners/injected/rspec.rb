# Listens to RSpec's reporter. A formatter in SPEC_OPTS would replace the project's own.
require_relative 'report'

module PatchbayRSpec
  IN_HOOK = /run_(before|after)_(example|context_hooks)/

  class << self
    attr_accessor :reporter, :remaining

    # An example without a description is named by its matcher, but only if it gets that far. Its line stays the same.
    def title_of(example)
      metadata = example.metadata
      return example.description unless metadata[:description_args].empty?

      @lines ||= Hash.new { |lines, file| lines[file] = File.readlines(file, encoding: 'UTF-8') }
      PatchbayReport.safely { @lines[metadata[:absolute_file_path]][metadata[:line_number] - 1].strip } || example.id
    end

    def status_of(result)
      return result.status == :passed ? 'passed' : 'skipped' unless result.status == :failed
      return 'not_loaded' if PatchbayReport.not_loaded?(result.exception)

      Array(result.exception.backtrace).grep(IN_HOOK).empty? ? 'failed' : 'unfinished'
    end

    def record(example)
      result = example.execution_result
      titles = example.example_group.parent_groups.reverse.map(&:description) << title_of(example)
      # For a shared example, this is the file that includes it.
      file = File.expand_path(example.metadata[:rerun_file_path], @folder)
      PatchbayReport.test(file, titles, status_of(result), result.status == :failed ? result.exception : nil)
      self.remaining -= 1
      PatchbayReport.stopped_early = remaining > 0
    end

    def begin_run(reporter, count)
      PatchbayReport.open('rspec')
      @folder = Dir.pwd
      self.reporter = reporter
      self.remaining = count
      PatchbayReport.stopped_early ||= count > 0
    end

    def record_outside(error, context)
      PatchbayReport.open('rspec')
      file = context[/while loading (.+)\.$/, 1]
      # After one of these, RSpec runs no example at all.
      PatchbayReport.stopped_early = true if file || context.include?('before(:suite)')
      return PatchbayReport.test(nil, [context.strip], 'unfinished', error) unless file

      File.file?(file) ? PatchbayReport.test(file, [], 'not_loaded', error) : PatchbayReport.test(nil, [file], 'not_loaded', error)
    end
  end

  # Any later reporter belongs to a test of RSpec itself, or of an extension.
  def start(count, *)
    PatchbayReport.safely { PatchbayRSpec.begin_run(self, count) } unless PatchbayRSpec.reporter
    super
  end

  def example_finished(example)
    PatchbayReport.safely { PatchbayRSpec.record(example) } if equal?(PatchbayRSpec.reporter)
    super
  end

  def notify_non_example_exception(error, context)
    PatchbayReport.safely { PatchbayRSpec.record_outside(error, context) } if equal?(PatchbayRSpec.reporter || self)
    super
  end

  PatchbayReport.prepend_to('RSpec::Core::Reporter', self)
end
