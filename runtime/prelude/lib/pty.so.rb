module PTY
  class ChildExited < RuntimeError
    attr_reader :status
  end

  def self.open
    master, slave = Primitive::Terminals.open_pair
    File.chmod(0o600, slave.path)
    return [master, slave] unless block_given?
    begin
      yield [master, slave]
    ensure
      master.close
      slave.close
    end
  end

  def self.check(pid, raises = false)
    status = Process::Status.wait(pid, Process::WNOHANG | Process::WUNTRACED)
    return if status.nil? || status.pid < 0
    return status unless raises
    state = status.signaled? ? "signaled" : status.stopped? ? "stopped" : "exited"
    error = ChildExited.new("pty - #{state}: #{status.pid}")
    error.instance_variable_set(:@status, status)
    raise error
  end

  module_function

  def spawn(*arguments)
    arguments = [ENV["SHELL"] || "/bin/sh"] if arguments.empty?
    reader, writer, pid = Primitive::Terminals.spawn(Primitive::Commands.parse_plain(arguments))
    return [reader, writer, pid] unless block_given?
    begin
      yield [reader, writer, pid]
      nil
    ensure
      Process.detach(pid) unless Process::Status.wait(pid, Process::WNOHANG)
    end
  end

  alias getpty spawn
  module_function :getpty
end

module Primitive::Terminals
  UNLOCK_SLAVE = 0x40045431
  GET_SLAVE_NUMBER = 0x80045430

  def self.open_pair
    fd = Primitive::Errnos.check(Primitive::Sys.open("/dev/ptmx", File::RDWR | File::NOCTTY, 0), "/dev/ptmx")
    master, number = stream(IO, fd, File::RDWR, nil), [0].pack("i")
    master.ioctl(UNLOCK_SLAVE, number)
    master.ioctl(GET_SLAVE_NUMBER, number)
    path = "/dev/pts/#{number.unpack1("i")}"
    slave = File.new(path, File::RDWR | File::NOCTTY)
    slave.sync = true
    [copy(IO, master, File::RDWR, "masterpty:#{path}"), slave]
  ensure
    master&.close
  end

  def self.stream(klass, fd, access, path)
    Primitive::Streams.attach(klass.allocate, fd, access, path&.freeze).tap { |io| io.sync = true }
  end

  def self.copy(klass, io, access, path)
    stream(klass, io.fcntl(Primitive::Sys.c_constant(:F_DUPFD_CLOEXEC), 3), access, path)
  end

  def self.spawn(command)
    master, slave = open_pair
    command[:steps].unshift([:terminal, slave.fileno], *(0..2).map { |fd| [:dup2, slave.fileno, fd] })
    pid = Primitive::Commands.launch(command)
    [copy(File, master, File::RDONLY, slave.path), copy(File, master, File::WRONLY, slave.path), pid]
  ensure
    master&.close
    slave&.close
  end
end
