# Sending and receiving. A `waits` of false makes one attempt, and gives nil if that would block.

module Primitive::Sockets
  # Enough for any control messages that the kernel attaches to one message.
  CONTROL_ROOM = 8192

  def self.retrying(socket, events, waits)
    while true
      result = yield fd(socket)
      return result unless result == AGAIN || result == INTERRUPTED
      return unless waits
      await(socket, events)
    end
  end

  def self.check_unbuffered(socket, call)
    raise IOError, "#{call} for buffered IO" if Primitive::Streams.buffered(socket)[0] > 0
  end

  def self.to_buffer(buffer) = buffer.nil? ? nil : Primitive.check_frozen(Primitive.to_str(buffer))

  # An empty datagram is a message, but an empty read from a stream is its end.
  def self.ended?(socket, data) = data.empty? && integer_option(socket, Socket::SO_TYPE) != Socket::SOCK_DGRAM

  def self.receive_data(socket, length, flags, buffer, waits, exception = true)
    length, flags, buffer = Primitive::Sys.to_c_int(length), Primitive::Sys.to_c_int(flags || 0), to_buffer(buffer)
    check_unbuffered(socket, waits ? "recv" : "recvfrom")
    data = retrying(socket, IO::READABLE, waits) { |fd| receive(fd, length, flags, buffer) }
    return would_block(:wait_readable, "recvfrom(2)", exception) unless data
    return if ended?(socket, check(data, "recvfrom(2)"))
    waits && flags & (Socket::MSG_WAITALL | Socket::MSG_PEEK) == Socket::MSG_WAITALL ? fill(socket, data, length) : data
  end

  # MSG_WAITALL, which has an effect only on a stream in blocking mode.
  def self.fill(socket, data, length)
    return data unless blocking?(fd(socket)) && integer_option(socket, Socket::SO_TYPE) == Socket::SOCK_STREAM
    while data.bytesize < length
      more = retrying(socket, IO::READABLE, true) { |fd| receive(fd, length - data.bytesize, 0, nil) }
      String === more && !more.empty? ? data.append_as_bytes(more) : break
    end
    data
  end

  # The block presents the sender's address.
  def self.receive_from(socket, length, flags, buffer, waits, exception = true)
    length, flags, buffer = Primitive::Sys.to_c_int(length), Primitive::Sys.to_c_int(flags || 0), to_buffer(buffer)
    check_unbuffered(socket, waits ? "recv" : "recvfrom")
    message = retrying(socket, IO::READABLE, waits) { |fd| receive_message(fd, length, flags, 0) }
    return would_block(:wait_readable, "recvfrom(2)", exception) unless message
    data, sender = check(message, "recvfrom(2)")
    data = Primitive::Streams.deliver(data, buffer)
    [data, yield(sender)] unless ended?(socket, data)
  end

  def self.receive_with_controls(socket, length, flags, control_length, keeps_rights, waits, exception = true)
    length &&= Primitive.to_long(length)
    flags, control_length = Primitive::Sys.to_c_int(flags || 0), Primitive.to_long(control_length || CONTROL_ROOM)
    check_unbuffered(socket, "recvmsg")
    message = retrying(socket, IO::READABLE, waits) do |fd|
      receive_message(fd, length || [next_size(fd), 65_536].max, flags, control_length)
    end
    return would_block(:wait_readable, "recvmsg(2)", exception) unless message
    data, sender, flags, controls = check(message, "recvmsg(2)")
    family = family(socket)
    controls = controls.map { |control| Socket::AncillaryData.new(family, *control).take_rights(keeps_rights) }
    [data, addrinfo_for(socket, sender), flags, *controls] unless ended?(socket, data)
  end

  # A socket in blocking mode sends everything, as the system call would.
  def self.transmit_data(socket, data, flags, address)
    sent = retrying(socket, IO::WRITABLE, true) { |fd| transmit(fd, data, flags, address) }
    while sent.between?(1, data.bytesize - 1) && flags & Socket::MSG_DONTWAIT == 0 && blocking?(fd(socket))
      more = retrying(socket, IO::WRITABLE, true) { |fd| transmit(fd, data.byteslice(sent..) || "", flags, address) }
      more > 0 ? sent += more : break
    end
    sent
  end

  def self.transmit_with_controls(socket, data, flags, address, controls, waits, exception = true)
    data, flags, family = Primitive.to_str(data), Primitive::Sys.to_c_int(flags || 0), family(socket)
    address &&= to_address(address)
    controls = Primitive.to_ary(controls).map { |control| to_control(family, control) }
    count = retrying(socket, IO::WRITABLE, waits) { |fd| transmit_message(fd, data, flags, address, controls) }
    count ? check(count, "sendmsg(2)") : would_block(:wait_writable, "sendmsg(2)", exception)
  end

  def self.to_control(family, control)
    parts = Primitive.try_to_ary(control) || [dispatch(control).level, dispatch(control).type, dispatch(control).data]
    raise ArgumentError, "an element of controls should be 3-elements array" unless parts.size == 3
    level = to_level(family, parts[0])
    [level, to_control_type(family, level, parts[1]), Primitive.to_str(parts[2])]
  end

  def self.addrinfo_for(socket, address)
    Addrinfo.allocate.assign(address, family_of(address), integer_option(socket, Socket::SO_TYPE), 0)
  end
end
