# What the hooks for RSpec and Minitest share. RUBYOPT loads it into every Ruby process, before Bundler, so it requires
# nothing: even `json` would settle that gem's version before the project's lock file could.
module PatchbayReport
  # Taken now, since a test may replace them.
  FOLDER = File.dirname(File.expand_path(__FILE__))
  NAME_OF = Module.instance_method(:name)
  # ruby-hook.ts writes the names of the variables that show that a test started this process.
  INSIDE_A_TEST = File.read(File.join(FOLDER, 'inside-a-test')).split.any? { |name| !ENV[name].to_s.empty? }

  class << self
    attr_accessor :stopped_early

    # Whatever goes wrong here must not reach the tests.
    def safely
      yield
    rescue StandardError
      nil
    end

    # Puts `hook` in front of a class as soon as that is first opened.
    def prepend_to(name, hook)
      return if INSIDE_A_TEST

      trace = TracePoint.new(:class) do |event|
        if NAME_OF.bind(event.self).call == name
          trace.disable
          event.self.send(:prepend, hook)
        end
      end
      trace.enable
    end

    def open(runner)
      return if @file

      @pid = Process.pid
      @file = File.open(File.join(FOLDER, "#{runner}.#{@pid}.#{Random.new.rand(1 << 40)}.jsonl"), 'wb')
      @file.sync = true
      ENV['PATCHBAY_IN_TEST'] = '1'
      write(kind: 'start', pid: @pid, parent: Process.ppid, cwd: Dir.pwd)
    end

    def open?
      !@file.nil?
    end

    def test(file, titles, status, error = nil)
      message = error && "#{error.class}: #{error.message.strip}"[0, 4000].gsub(/0x\h{8,}/, '0x')
      write(kind: 'test', file: file && File.expand_path(file), titles: titles, status: status, error: message)
    end

    # A constant that is missing is how an autoloader tells of a missing file.
    def not_loaded?(error)
      error.is_a?(LoadError) || error.is_a?(SyntaxError) ||
        (error.is_a?(NameError) && error.message.start_with?('uninitialized constant'))
    end

    def close(error)
      code = error.is_a?(SystemExit) ? error.status : (error ? 1 : 0)
      write(kind: 'end', exitCode: code, stoppedEarly: stopped_early ? true : false)
    end

    private

    # A process that a test forks has the file too.
    def write(record)
      @file.write("#{json(record)}\n") if @file && Process.pid == @pid
    end

    def json(value)
      case value
      when Hash then "{#{value.reject { |_, item| item.nil? }.map { |key, item| "\"#{key}\":#{json(item)}" }.join(',')}}"
      when Array then "[#{value.map { |item| json(item) }.join(',')}]"
      when String
        text = value.dup.force_encoding('UTF-8').scrub
        "\"#{text.gsub(/["\\\x00-\x1f]/) { |mark| format('\u%04x', mark.ord) }}\""
      else value.to_s
      end
    end
  end

  # Registered first, so it runs last: after Minitest, which runs its tests on exit.
  at_exit do
    error = $!
    safely { close(error) }
  end
end
