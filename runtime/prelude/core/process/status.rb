class Process::Status < Object
  def self.wait(pid = -1, flags = 0) = Primitive::Processes.wait(pid, flags)

  def pid = @__pid
  def to_i = @__bits
  def ==(other) = Primitive.same?(self, other) || to_i == other

  def exited? = @__bits & 0x7f == 0
  def stopped? = @__bits & 0xff == 0x7f
  def signaled? = !exited? && @__bits & 0x7f != 0x7f
  def coredump? = @__bits & 0x80 != 0
  def exitstatus = exited? ? @__bits >> 8 & 0xff : nil
  def stopsig = stopped? ? @__bits >> 8 & 0xff : nil
  def termsig = signaled? ? @__bits & 0x7f : nil
  def success? = exited? ? exitstatus == 0 : nil

  def to_s = "pid #{pid} #{Primitive::Processes.describe_status(self)}"

  def inspect = "#<#{self.class}: #{@__pid ? self : "uninitialized"}>"
end

module Primitive::Processes
  def self.new_status(pid, bits)
    status = Process::Status.allocate
    status.instance_exec { @__pid, @__bits = pid, bits }
    status
  end

  def self.describe_status(status)
    return "exit #{status.exitstatus}" if status.exited?
    number = status.termsig || status.stopsig
    name = Signal.signame(number)
    signal = name ? "SIG#{name} (signal #{number})" : "signal #{number}"
    "#{"stopped " if status.stopped?}#{signal}#{" (core dumped)" if status.coredump?}"
  end
end
