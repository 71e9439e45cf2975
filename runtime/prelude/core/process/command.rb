# What spawn, exec, system and popen make of their arguments. A command is a Hash of :name, :arguments, :shell,
# :environment, :redirections, :steps (see `sys_spawn`) and a few switches.

module Primitive::Commands
  def self.parse(arguments, extra_options = nil)
    arguments = [*arguments]
    options = Primitive.try_to_hash(arguments.last) unless String === arguments.last || Array === arguments.last
    arguments.pop if options
    environment = environment(arguments)
    Primitive.check_argument_count(arguments, 1, nil)
    command = { environment:, redirections: {}, steps: [] }
    parse_program(command, arguments)
    options&.each_pair { |key, value| parse_option(command, key, value) }
    extra_options&.each_pair { |key, value| parse_option(command, key, value) }
    command
  end

  # Takes the Hash off the front of the arguments, if there is one.
  def self.environment(arguments)
    return {} if String === arguments[0] || Array === arguments[0] || !(changes = Primitive.try_to_hash(arguments[0]))
    arguments.shift
    changes.to_h do |name, value|
      name = word(name)
      raise ArgumentError, "environment name contains a equal : #{name}" if name.include?("=")
      [name.b, value.nil? ? nil : word(value).b]
    end
  end

  def self.word(value)
    word = Primitive.to_str(value)
    word.b.include?("\0") ? raise(ArgumentError, "string contains null byte") : word
  end

  def self.parse_program(command, arguments)
    first, *rest = arguments
    if (pair = Primitive.try_to_ary(first))
      raise ArgumentError, "wrong first argument" unless pair.size == 2
      command[:name] = Primitive::Files.to_path(pair[0])
      command[:arguments] = [pair[1], *rest].map { |word| word(word) }
    elsif !rest.empty?
      command[:name] = Primitive::Files.to_path(first)
      command[:arguments] = [command[:name], *rest.map { |word| word(word) }]
    else
      line = word(String === first ? first : Primitive::Files.to_path(first))
      words = line.b.tr("\t", " ").split(" ").each { |word| word.force_encoding(line.encoding) }
      command[:shell] = needs_shell?(line.b, words[0] || "")
      command[:name], command[:arguments] = command[:shell] ? [line, ["sh", "-c", line]] : [words[0] || "", words]
    end
  end

  def self.needs_shell?(line, first_word)
    built_in = %w[
      ! . : alias bg break case cd command continue do done elif else esac eval exec exit export fc fg fi for getopts
      hash if in jobs read readonly return set shift then times trap type ulimit umask unalias unset until wait while
    ]
    line.count("*?{}[]<>()~&|$;'`\"\n#\\") > 0 ||
      built_in.any? { |word| word == first_word } || first_word.b.partition("/")[0].include?("=")
  end

  def self.parse_option(command, key, value)
    steps = command[:steps]
    case key
    when :pgroup
      group = true.equal?(value) || !value ? 0 : Primitive::Sys.to_c_int(value)
      raise ArgumentError, "negative process group ID : #{group}" if group < 0
      steps << [:pgroup, group] if value
    when :umask then steps << [:umask, Primitive::Sys.to_c_int(value)]
    when :chdir then command[:directory] = Primitive::Files.to_path(value)
    when :uid then command[:user] = Primitive::Processes.user_id(value)
    when :gid then command[:group] = Primitive::Processes.group_id(value)
    when :unsetenv_others, :close_others, :exception
      command[key] = value.nil? ? false : Primitive::Streams.check_boolean(value, key)
    when :in, :out, :err, Integer, IO, Array then parse_redirection(command, key, value)
    when Symbol then steps << parse_limit(key, value)
    else
      raise ArgumentError, "wrong exec option" unless (io = IO.try_convert(key))
      parse_redirection(command, io, value)
    end
  end

  def self.parse_limit(key, value)
    raise ArgumentError, "wrong exec option symbol: #{key}" unless key.start_with?("rlimit_")
    unless key.downcase == key && Process.constants.include?(key.upcase)
      raise ArgumentError, "wrong exec rlimit option: #{key}"
    end
    limits = Primitive.try_to_ary(value) || [value]
    raise ArgumentError, "wrong exec rlimit option" unless limits.size == 1 || limits.size == 2
    [:rlimit, Process.const_get(key.upcase), Primitive.to_int(limits[0]), Primitive.to_int(limits[-1])]
  end

  def self.descriptor(name)
    fd = { in: 0, out: 1, err: 2 }[name] if Symbol === name
    fd = name if Integer === name
    if !fd && (io = IO.try_convert(name))
      raise ArgumentError, "duplex IO doesn't correspond to an fd" unless Primitive::Streams.writer(io).equal?(io)
      Primitive::Streams.flush(io)
      fd = Primitive::Streams.fd(io)
    end
    raise ArgumentError, "wrong exec redirect" unless fd
    fd < 0 ? raise(ArgumentError, "negative file descriptor") : fd
  end

  def self.parse_redirection(command, key, value)
    targets = (Array === key ? key : [key]).map { |name| descriptor(name) }
    source =
      case value
      when :close then [:close]
      when :in, :out, :err, Integer, IO then [:fd, descriptor(value)]
      when Symbol then raise ArgumentError, "wrong exec redirect symbol: #{value}"
      when String
        mode = targets.all? { |fd| fd == 1 || fd == 2 } ? "w" : "r"
        [:file, Primitive::Files.to_path(value), Primitive::Streams.parse_mode(mode, {}, 0o644)]
      when Array
        raise ArgumentError, "wrong exec redirect child fd" if value[0] == :child && value.size != 2
        if value[0] == :child
          [:child, descriptor(value[1])]
        else
          [:file, Primitive::Files.to_path(value[0]), Primitive::Streams.parse_mode(value[1], {}, value[2] || 0o644)]
        end
      else [:fd, descriptor(IO.try_convert(value) || raise(ArgumentError, "wrong exec redirect action"))]
      end
    targets.each do |fd|
      raise ArgumentError, "fd #{fd} specified twice" if command[:redirections].key?(fd)
      command[:redirections][fd] = source
    end
  end

  def self.program(command)
    name = command[:name]
    return "/bin/sh" if command[:shell]
    return name if name.b.include?("/")
    search_path = command[:environment]["PATH"] || Primitive::Sys.getenv("PATH") || "/usr/local/bin:/usr/bin:/bin"
    folders = search_path.split(":", -1)
    paths = folders.map { |folder| File.join(folder.empty? ? "." : folder, name.b) }
    paths.find { |path| File.file?(path) && File.executable?(path) } || ""
  end

  def self.variables(command)
    variables = command[:unsetenv_others] ? {} : Primitive::Sys.environ.to_h
    settings = []
    variables.merge(command[:environment]).each_pair { |name, value| settings << "#{name}=#{value}" if value }
    settings
  end

  # Each source is first copied clear of every target, so that the order of the redirections does not matter.
  def self.redirection_steps(command, copies)
    redirections, steps = command[:redirections], []
    redirections.each_key do |fd|
      source = child_source(redirections, fd)
      next steps << [:close, fd] if source[0] == :close
      unless copies.key?(source)
        kind, from, mode = source
        if kind == :file
          from = Primitive::Errnos.check(Primitive::Sys.open(from, mode[:flags], mode[:permissions]), from)
        end
        copy = copy_clear_of(redirections, from)
        Primitive::Sys.close(from) if kind == :file
        copies[source] = Primitive::Errnos.check(copy, command[:name])
      end
      steps << [:dup2, copies[source], fd]
    end
    return steps unless command[:close_others]
    steps + (Dir.children("/dev/fd").map(&:to_i) - [0, 1, 2] - redirections.keys).map { |fd| [:close, fd] }
  end

  def self.copy_clear_of(targets, fd)
    copy = 2
    while targets.key?(copy = Primitive::Sys.fcntl(fd, Primitive::Sys.c_constant(:F_DUPFD_CLOEXEC), copy + 1))
      Primitive::Sys.close(copy)
    end
    copy
  end

  # Follows `[:child, fd]` to the redirection that it stands for.
  def self.child_source(redirections, fd)
    source = redirections[fd]
    (redirections.size + 1).times do
      return source unless source[0] == :child
      source = redirections[other = source[1]]
      raise ArgumentError, "child fd #{other} is not redirected" if source ? source[0] == :close : other > 2
      source ||= [:fd, other]
    end
    raise ArgumentError, "cyclic child fd redirection from #{fd}"
  end

  # Runs the command by `sys_spawn` or `sys_exec`, and gives the pid.
  def self.launch(command, call = :spawn)
    copies = {}.compare_by_identity
    steps = command[:steps] + redirection_steps(command, copies)
    steps << [:chdir, command[:directory]] if command[:directory]
    steps << [:gid, command[:group]] if command[:group]
    steps << [:uid, command[:user]] if command[:user]
    Primitive::Processes.flush_standard_streams
    program, variables = program(command), variables(command)
    number, failed, pid = Primitive::Sys.__send__(call, program, command[:arguments], variables, steps)
    return pid if number == 0
    Primitive::Processes.reap(pid) if pid && pid > 0
    Primitive::Errnos.fail_with(number, command[:name]) if failed < 0
    Primitive::Errnos.fail_with(number, steps[failed][0] == :chdir ? command[:directory] : steps[failed][0].name)
  ensure
    copies&.each_value { |fd| Primitive::Sys.close(fd) }
  end

  def self.parse_plain(arguments)
    command = parse(arguments)
    command.key?(:exception) ? raise(ArgumentError, "exception option is not allowed") : command
  end
end
