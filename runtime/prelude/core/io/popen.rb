class IO
  def self.popen(*arguments)
    options = Hash === arguments.last && arguments.size > 1 ? arguments.pop : {}
    environment = Hash === arguments[0] && arguments.size > 1 ? [arguments.shift] : []
    Primitive.check_argument_count(arguments, 1, 2)
    options, command_options = options.partition { |key, _| Primitive.io_option?(key) }.map(&:to_h)
    if (words = Primitive.try_to_ary(arguments[0]))
      command = Primitive.io_popen_command(words.dup, environment, command_options)
    elsif (line = Primitive.to_str(arguments[0])) != "-"
      command = Primitive.command_parse([*environment, line], command_options)
    end
    io = Primitive.io_popen(self, command, Primitive.io_parse_mode(arguments[1], options))
    return io unless block_given?
    begin
      yield io
    ensure
      io ? Primitive.io_close_quietly(io) : Primitive.process_flush_standard_streams && Primitive.sys_exit(0)
    end
  end
end

module Primitive
  def self.io_option?(key)
    return false unless Symbol === key
    !key.start_with?("rlimit_") && !%i[in out err pgroup umask chdir uid gid unsetenv_others close_others].include?(key)
  end

  # A command in an Array never goes to the shell.
  def self.io_popen_command(words, environment, options)
    inner = Hash === words[0] ? words.shift : {}
    words[0] = [words[0], words[0]].map { |word| to_path(word) } unless words.empty? || try_to_ary(words[0])
    command_parse([inner.merge(*environment), *words], options)
  end

  # Without a command it forks, and gives nil in the child.
  def self.io_popen(klass, command, parsed)
    ours, theirs, access = {}, {}, parsed[:flags] & 3
    ours[1], theirs[1] = check_errno(sys_pipe) unless access == File::WRONLY
    theirs[0], ours[0] = check_errno(sys_pipe) unless access == File::RDONLY
    begin
      if command
        theirs.each { |fd, source| command_parse_redirection(command, fd, source) }
        pid = command_launch(command)
      elsif (pid = process_fork).nil?
        theirs.each { |fd, source| sys_dup2(source, fd) }
        STDOUT.sync = true
      end
    ensure
      theirs.each_value { |fd| sys_close(fd) }
      ours.each_value { |fd| sys_close(fd) } unless pid
    end
    return unless pid
    io, writer = ours.map do |role, fd|
      io_set_nonblocking(fd, true)
      half = io_attach(klass.allocate, fd, role == 1 ? access : File::WRONLY, nil)
      %i[sync duplex].each { |flag| io_set_flag(half, flag, true) }
      io_apply_mode(half, parsed)
    end
    io_set_writer(io, writer) if writer
    io.instance_exec { @__pid = pid }
    io
  end
end
