module Kernel
  module_function

  def spawn(*arguments) = Primitive.command_launch(Primitive.command_parse_plain(arguments))

  def exec(*arguments) = Primitive.command_launch(Primitive.command_parse_plain(arguments), :sys_exec)

  def fork(&block) = Primitive.process_fork(&block)

  def system(*arguments)
    command = Primitive.command_parse(arguments)
    Primitive.process_set_last_status(nil)
    begin
      status = Primitive.process_reap(Primitive.command_launch(command))
    rescue SystemCallError
      command[:exception] ? raise : return
    end
    return true if status.success?
    if command[:exception]
      raise("Command failed with #{Primitive.status_description(status).strip}: #{command[:name]}")
    else
      false
    end
  end

  def `(line)
    Primitive.process_set_last_status(nil)
    output = Primitive.io_popen(IO, Primitive.command_parse([Primitive.to_str(line)]), Primitive.io_parse_mode(nil, {}))
    begin
      output.read
    ensure
      output.close
    end
  end
end

module Process
  def self.spawn(*arguments) = Primitive.command_launch(Primitive.command_parse_plain(arguments))

  def self.exec(*arguments) = Primitive.command_launch(Primitive.command_parse_plain(arguments), :sys_exec)

  def self.fork(&block) = Primitive.process_fork(&block)

  def self._fork
    Primitive.process_flush_standard_streams
    Primitive.check_errno(Primitive.sys_fork, "fork(2)")
  end

  def self.last_status = Primitive.process_last_status

  module_function

  def wait(pid = -1, flags = 0)
    status = Primitive.process_wait(pid, flags)
    Primitive.raise_errno(status.instance_exec { @__errno }) if status && status.pid < 0
    Primitive.process_set_last_status(status)&.pid
  end
  alias waitpid wait

  def wait2(pid = -1, flags = 0) = (pid = Process.wait(pid, flags)) && [pid, Primitive.process_last_status]
  alias waitpid2 wait2

  def waitall
    ended = []
    Primitive.process_set_last_status(nil)
    while (status = Primitive.process_wait(-1, 0)).pid > 0
      ended << [status.pid, Primitive.process_set_last_status(status)]
    end
    ended
  end

  def detach(pid)
    pid = Primitive.to_c_int(pid)
    waiter = Waiter.start { Primitive.process_reap(pid) || Primitive.process_new_status(pid, 0) }
    waiter[:pid] = pid
    waiter
  end

  def kill(signal, *pids)
    Primitive.check_argument_count([signal, *pids], 2, nil)
    number = Integer === signal ? signal : Primitive.process_signal_number(signal)
    pids.each do |pid|
      pid = Primitive.to_c_int(pid)
      Primitive.check_errno(number < 0 ? Primitive.sys_kill(-pid, -number) : Primitive.sys_kill(pid, number))
    end
    Primitive.process_serve_signals
    pids.size
  end

  def daemon(keep_directory = nil, keep_streams = nil)
    Primitive.io_check_boolean(keep_directory, "nochdir") if keep_directory
    Primitive.io_check_boolean(keep_streams, "noclose") if keep_streams
    Primitive.process_flush_standard_streams
    Primitive.sys_exit(0) unless Primitive.check_errno(Primitive.sys_fork, "daemon") == 0
    Primitive.check_errno(Primitive.sys_setsid, "daemon")
    # A session's leader could acquire a terminal again.
    Primitive.sys_exit(0) unless Primitive.check_errno(Primitive.sys_fork, "daemon") == 0
    Primitive.sys_chdir("/") unless keep_directory
    File.open(File::NULL, "r+") { |null| 3.times { |fd| Primitive.sys_dup2(null.fileno, fd) } } unless keep_streams
    0
  end
end

module Primitive
  def self.process_last_status = Thread.current.instance_exec { @__last_status }

  def self.process_set_last_status(status) = Thread.current.instance_exec { @__last_status = status }

  def self.process_flush_standard_streams
    [$stdout, $stderr, STDOUT].each { |stream| io_flush(stream) if IO === stream && (io_raw_fd(stream) || -1) >= 0 }
  end

  def self.process_fork
    pid = to_c_int(Process._fork)
    return pid unless pid == 0
    return unless block_given?
    begin
      yield
    rescue Exception => failure
      # Reported on the way out.
    ensure
      finish_process(failure)
    end
  end

  # A failure gives a status whose pid is -1.
  def self.process_wait(pid, flags)
    found, bits = sys_waitpid(pid, flags || 0)
    return if found == 0
    process_new_status([found, -1].max, bits).tap { |status| status.instance_exec { @__errno = -found } if found < 0 }
  end

  def self.process_reap(pid)
    status = process_wait(pid, 0)
    process_set_last_status(status) if status.pid > 0
  end

  def self.process_signal_number(signal)
    name = Symbol === signal ? signal.name : try_to_str(signal)
    raise ArgumentError, "bad signal type: '#{class_of(signal)}'" unless name
    bare = name.delete_prefix("-").delete_prefix("SIG")
    number = Signal.list[bare]
    raise ArgumentError, "unsupported signal 'SIG#{bare}'" if number.nil? || number == 0
    name.start_with?("-") ? -number : number
  end
end
