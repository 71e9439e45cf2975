module Kernel
  module_function

  def spawn(*arguments) = Primitive::Commands.launch(Primitive::Commands.parse_plain(arguments))

  def exec(*arguments) = Primitive::Commands.launch(Primitive::Commands.parse_plain(arguments), :exec)

  def fork(&block) = Primitive::Processes.fork(&block)

  def system(*arguments)
    command = Primitive::Commands.parse(arguments)
    Primitive::Processes.set_last_status(nil)
    begin
      pid = Primitive::Commands.launch(command)
    rescue SystemCallError
      command[:exception] ? raise : return
    end
    # While SIGCHLD is ignored, the system keeps no status.
    status = Primitive::Processes.reap(pid) || Primitive::Processes.new_status(-1, 0)
    Primitive::Processes.set_last_status(status)
    return true if status.success?
    if command[:exception]
      raise("Command failed with #{Primitive::Processes.describe_status(status).strip}: #{command[:name]}")
    else
      false
    end
  end

  def `(line)
    Primitive::Processes.set_last_status(nil)
    command = Primitive::Commands.parse([Primitive.to_str(line)])
    output = Primitive::Streams.popen(IO, command, Primitive::Streams.parse_mode(nil, {}))
    begin
      output.read
    ensure
      output.close
    end
  end
end

module Process
  def self.spawn(*arguments) = Primitive::Commands.launch(Primitive::Commands.parse_plain(arguments))

  def self.exec(*arguments) = Primitive::Commands.launch(Primitive::Commands.parse_plain(arguments), :exec)

  def self.fork(&block) = Primitive::Processes.fork(&block)

  def self._fork
    Primitive::Processes.flush_standard_streams
    Primitive::Errnos.check(Primitive::Sys.fork, "fork(2)")
  end

  def self.last_status = Primitive::Processes.last_status

  module_function

  def wait(pid = -1, flags = 0)
    status = Primitive::Processes.wait(pid, flags)
    Primitive::Errnos.fail_with(status.instance_exec { @__errno }) if status && status.pid < 0
    Primitive::Processes.set_last_status(status)&.pid
  end
  alias waitpid wait

  def wait2(pid = -1, flags = 0) = (pid = Process.wait(pid, flags)) && [pid, Primitive::Processes.last_status]
  alias waitpid2 wait2

  def waitall
    ended = []
    Primitive::Processes.set_last_status(nil)
    while (status = Primitive::Processes.wait(-1, 0)).pid > 0
      ended << [status.pid, Primitive::Processes.set_last_status(status)]
    end
    ended
  end

  def detach(pid)
    pid = Primitive::Sys.to_c_int(pid)
    waiter = Waiter.start { Primitive::Processes.reap(pid) || Primitive::Processes.new_status(pid, 0) }
    waiter[:pid] = pid
    waiter
  end

  def kill(signal, *pids)
    Primitive.check_argument_count([signal, *pids], 2, nil)
    number = Integer === signal ? signal : Primitive::Processes.signal_number(signal)
    pids.each do |pid|
      pid = Primitive::Sys.to_c_int(pid)
      Primitive::Errnos.check(number < 0 ? Primitive::Sys.kill(-pid, -number) : Primitive::Sys.kill(pid, number))
    end
    Primitive::Processes.serve_signals
    pids.size
  end

  def daemon(keep_directory = nil, keep_streams = nil)
    Primitive::Streams.check_boolean(keep_directory, "nochdir") if keep_directory
    Primitive::Streams.check_boolean(keep_streams, "noclose") if keep_streams
    Primitive::Processes.flush_standard_streams
    Primitive::Sys.exit(0) unless Primitive::Errnos.check(Primitive::Sys.fork, "daemon") == 0
    Primitive::Errnos.check(Primitive::Sys.setsid, "daemon")
    Primitive::Sys.chdir("/") unless keep_directory
    File.open(File::NULL, "r+") { |null| 3.times { |fd| Primitive::Sys.dup2(null.fileno, fd) } } unless keep_streams
    0
  end
end

module Primitive::Processes
  def self.last_status = Thread.current.instance_exec { @__last_status }

  def self.set_last_status(status) = Thread.current.instance_exec { @__last_status = status }

  def self.flush_standard_streams
    [$stdout, $stderr, STDOUT].each do |stream|
      Primitive::Streams.flush(stream) if IO === stream && (Primitive::Streams.raw_fd(stream) || -1) >= 0
    end
  end

  def self.fork
    pid = Primitive::Sys.to_c_int(dispatch(Process)._fork)
    return pid unless pid == 0
    return unless block_given?
    begin
      yield
      has_returned = true
    rescue Exception => failure
      # Reported on the way out.
    ensure
      finish(failure || (LocalJumpError.new("unexpected break, return or throw") unless has_returned))
    end
  end

  # A failure gives a status whose pid is -1.
  def self.wait(pid, flags)
    pid, flags = Primitive::Sys.to_c_int(pid), Primitive::Sys.to_c_int(flags || 0)
    if flags & Process::WNOHANG == 0 && (scheduler = Primitive::Fibers.scheduler_with(:process_wait))
      status = scheduler.process_wait(pid, flags)
      return status if Process::Status === status || status.nil?
      raise TypeError, "wrong argument type #{Primitive.type_name(status)} (expected Process::Status)"
    end
    found, bits = Primitive::Sys.waitpid(pid, flags)
    return if found == 0
    return new_status(found, bits) if found > 0
    new_status(-1, bits).tap { |status| status.instance_exec { @__errno = -found } }
  end

  def self.reap(pid)
    status = wait(pid, 0)
    set_last_status(status) if status && status.pid > 0
  end

  def self.signal_number(signal)
    name = Symbol === signal ? signal.name : Primitive.try_to_str(signal)
    raise ArgumentError, "bad signal type: '#{Primitive.class_of(signal)}'" unless name
    bare = name.delete_prefix("-").delete_prefix("SIG")
    number = Signal.list[bare]
    raise ArgumentError, "unsupported signal 'SIG#{bare}'" if number.nil? || number == 0
    name.start_with?("-") ? -number : number
  end
end
