# Opening, connecting and accepting.

module Primitive::Sockets
  AGAIN = -Errno::EAGAIN::Errno
  INTERRUPTED = -Errno::EINTR::Errno
  IN_PROGRESS = -Errno::EINPROGRESS::Errno
  # A connection that the peer gave up before it was accepted.
  ABANDONED = [-Errno::ECONNABORTED::Errno, -Errno::EPROTO::Errno].freeze
  EXHAUSTED = [-Errno::EMFILE::Errno, -Errno::ENFILE::Errno, -Errno::ENOMEM::Errno].freeze
  # How long an attempt to connect goes on alone before the next address is tried too (RFC 8305).
  ATTEMPT_DELAY = 0.25

  def self.fd(socket) = Primitive::Streams.fd(socket)

  def self.check(result, call) = Primitive::Errnos.check(result, call)

  def self.check_for_address(result, call, address)
    result < 0 ? check(result, "#{call} for #{describe(address)}") : result
  end

  def self.check_for_host(result, call, host, service)
    result < 0 ? check(result, "#{call} for #{Primitive.inspect(host)} port #{Primitive.to_s(service)}") : result
  end

  def self.reverse_lookup? = !!@__reverse_lookup

  def self.reverse_lookup=(on)
    @__reverse_lookup = on
  end

  def self.adopt(socket, fd)
    attach(socket, fd)
    socket.do_not_reverse_lookup = false if reverse_lookup? && BasicSocket === socket
    socket
  end

  # Sockets that nothing refers to still hold descriptors, so a shortage is first met with a collection.
  def self.making_descriptors
    result = yield
    return result unless Integer === result && result < 0 && EXHAUSTED.include?(result)
    GC.start
    yield
  end

  def self.open_socket(family, type, protocol) = making_descriptors { socket(family, type, protocol) }

  def self.pair(klass, family, type, protocol)
    family, type, protocol = to_family(family), to_socket_type(type), Primitive::Sys.to_c_int(protocol || 0)
    ends = check(making_descriptors { socketpair(family, type, protocol) }, "socketpair(2)")
    sockets = ends.map { |fd| adopt(klass.allocate, fd) }
    return sockets unless block_given?
    begin
      yield sockets
    ensure
      sockets.each { |socket| Primitive::Streams.close_quietly(socket) }
    end
  end

  # Closes the socket unless the block, which sets it up, gives a result that is no errno.
  def self.setting_up(socket)
    result = yield
  ensure
    socket.close unless result && result >= 0
  end

  def self.integer_option(socket, name)
    check(getsockopt(fd(socket), Socket::SOL_SOCKET, name), "getsockopt(2)").unpack1("i")
  end

  def self.family(socket)
    address = getsockname(fd(socket))
    String === address ? family_of(address) : Socket::AF_UNSPEC
  end

  def self.await(socket, events)
    Primitive::Streams.timed_out if Primitive::Streams.wait(socket, events, socket.timeout) == 0
  end

  def self.would_block(direction, call, exception)
    return direction unless exception
    raise(direction == :wait_readable ? IO::EAGAINWaitReadable : IO::EAGAINWaitWritable, "#{call} would block")
  end

  def self.start_connecting(socket, address)
    return connect(fd(socket), address) unless blocking?(fd(socket))
    Primitive::Streams.set_nonblocking(fd(socket), true)
    result = connect(fd(socket), address)
    Primitive::Streams.set_nonblocking(fd(socket), false)
    result
  end

  # Gives 0 or the negated errno.
  def self.connect_and_wait(socket, address)
    # A Unix socket whose listener has a full backlog offers nothing to wait on.
    deadline = now + socket.timeout if socket.timeout
    while (result = start_connecting(socket, address)) == AGAIN && family_of(address) == Socket::AF_UNIX
      raise IO::TimeoutError, "Connect timed out!" if deadline && now >= deadline
      sleep 0.005
    end
    return result unless result == IN_PROGRESS || result == INTERRUPTED
    raise IO::TimeoutError, "Connect timed out!" if Primitive::Streams.wait(socket, IO::WRITABLE, socket.timeout) == 0
    -integer_option(socket, Socket::SO_ERROR)
  end

  def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  # The new descriptor and the peer's address.
  def self.accept_and_wait(listener)
    while true
      may_block = blocking?(fd(listener))
      await(listener, IO::READABLE) if may_block
      result = making_descriptors { accept(fd(listener), may_block) }
      return check(result, "accept(2)") unless result == AGAIN || result == INTERRUPTED
      await(listener, IO::READABLE)
    end
  end

  def self.accept_at_once(listener, exception)
    Primitive::Streams.set_nonblocking(fd(listener), true) if blocking?(fd(listener))
    result = making_descriptors { accept(fd(listener), false) }
    return yield(*result) if Array === result
    return would_block(:wait_readable, "accept(2)", exception) if result == AGAIN || ABANDONED.include?(result)
    check(result, "accept(2)")
  end

  # Connects to one of a host's addresses. Racing attempts start a moment apart, and the first to succeed wins.
  class Dialer
    def initialize(host, service, local_host, local_service)
      @remote, @local = [host, service], [local_host, local_service]
      @attempts = []
    end

    # The connected descriptor. `each_timeout` is for one attempt, and `deadline` for all together.
    def dial(answers, local_answers, races:, each_timeout:, deadline:)
      answers = interleave(answers) if races
      while true
        start(answers.shift, local_answers) while @attempts.empty? && !answers.empty?
        Primitive::Sockets.check_for_host(*@failure) if @attempts.empty?
        overlaps = races && !answers.empty?
        left = [deadline - Primitive::Sockets.now, 0].max if deadline
        patience = overlaps ? [ATTEMPT_DELAY, *left].min : left || each_timeout
        if (settled = wait(patience))
          winner = settled.find { |attempt| connected?(attempt) }
          return release(winner) if winner
        elsif !overlaps || patience == left
          Primitive::Sockets.time_out(*@remote)
        end
        start(answers.shift, local_answers) if overlaps
      end
    ensure
      @attempts.each { |attempt| attempt.close }
    end

    private

    def interleave(answers)
      six, four = answers.partition { |answer| answer[1] == Socket::AF_INET6 }
      Array.new([six.size, four.size].max) { |index| [six[index], four[index]] }.flatten(1).compact
    end

    def start((address, family, type, protocol), local_answers)
      local = local_answers&.find { |answer| answer[1] == family }
      return @failure ||= [-Errno::EHOSTUNREACH::Errno, "connect(2)", *@remote] if local_answers && !local
      fd = Primitive::Sockets.open_socket(family, type, protocol)
      return @failure = [fd, "socket(2)", *@remote] if fd < 0
      @attempts << (attempt = Primitive::Sockets.attach(IO.allocate, fd))
      result = local ? Primitive::Sockets.bind(fd, local[0]) : 0
      return give_up(attempt, result, "bind(2)", @local) if result < 0
      result = Primitive::Sockets.connect(fd, address)
      give_up(attempt, result, "connect(2)", @remote) unless result == 0 || result == IN_PROGRESS
    end

    def wait(timeout)
      return IO.select(nil, @attempts, nil, timeout)&.at(1) if @attempts.size > 1
      @attempts.dup unless Primitive::Streams.wait(@attempts[0], IO::WRITABLE, timeout) == 0
    end

    def connected?(attempt)
      number = Primitive::Sockets.integer_option(attempt, Socket::SO_ERROR)
      give_up(attempt, -number, "connect(2)", @remote) unless number == 0
      number == 0
    end

    def give_up(attempt, result, call, endpoint)
      @failure = [result, call, *endpoint]
      @attempts.delete(attempt).close
    end

    def release(attempt)
      attempt.autoclose = false
      attempt.fileno
    end
  end
end
