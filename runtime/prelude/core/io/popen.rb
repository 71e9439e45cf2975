class IO
  def self.popen(*arguments)
    options = Hash === arguments.last && arguments.size > 1 ? arguments.pop : {}
    environment = Hash === arguments[0] && arguments.size > 1 ? [arguments.shift] : []
    Primitive.check_argument_count(arguments, 1, 2)
    command_options = options.reject { |key, _| Primitive::Streams.option?(key) }
    if (words = Primitive.try_to_ary(arguments[0]))
      command = Primitive::Streams.popen_command([*words], environment, command_options)
    elsif (line = Primitive.to_str(arguments[0])) != "-"
      command = Primitive::Commands.parse([*environment, line], command_options)
    end
    io = Primitive::Streams.popen(self, command, Primitive::Streams.parse_mode(arguments[1], options))
    return io unless block_given?
    begin
      yield io
    ensure
      # A thread that is being killed does not wait for the command.
      io.instance_exec { @__pid = nil } if io && Thread.current.status == "aborting"
      io ? Primitive::Streams.close_quietly(io) : Primitive::Processes.flush_standard_streams && Primitive::Sys.exit(0)
    end
  end
end

module Primitive::Streams
  def self.option?(key)
    return false unless Symbol === key
    !key.start_with?("rlimit_") && !%i[in out err pgroup umask chdir uid gid unsetenv_others close_others].include?(key)
  end

  # A command in an Array never goes to the shell.
  def self.popen_command(words, environment, options)
    inner = Hash === words[0] ? words.shift : {}
    words[0] = [Primitive::Files.to_path(words[0])] * 2 unless words.empty? || Primitive.try_to_ary(words[0])
    Primitive::Commands.parse([inner.merge(*environment), *words], options)
  end

  # Without a command it forks, and gives nil in the child.
  def self.popen(klass, command, parsed)
    ours, theirs, access = {}, {}, parsed[:flags] & 3
    ours[1], theirs[1] = Primitive::Errnos.check(Primitive::Sys.pipe) unless access == File::WRONLY
    theirs[0], ours[0] = Primitive::Errnos.check(Primitive::Sys.pipe) unless access == File::RDONLY
    begin
      if command
        theirs.each { |fd, source| Primitive::Commands.parse_redirection(command, fd, source) }
        pid = Primitive::Commands.launch(command)
      elsif (pid = Primitive::Processes.fork).nil?
        theirs.each { |fd, source| Primitive::Sys.dup2(source, fd) }
        STDOUT.sync = true
      end
    ensure
      theirs.each_value { |fd| Primitive::Sys.close(fd) }
      ours.each_value { |fd| Primitive::Sys.close(fd) } unless pid
    end
    return unless pid
    io, writer = ours.to_a.map do |role, fd|
      set_nonblocking(fd, true)
      half = attach(klass.allocate, fd, role == 1 ? access : File::WRONLY, nil)
      %i[sync duplex].each { |flag| set_flag(half, flag, true) }
      apply_mode(half, parsed)
    end
    set_writer(io, writer) if writer
    io.instance_exec { @__pid = pid }
    io
  end
end
