# The identity, groups and limits of the process.

module Process
  def self.exit(status = true) = Kernel.exit(status)
  def self.exit!(status = false) = Kernel.exit!(status)
  def self.abort(...) = Kernel.abort(...)

  module_function

  def argv0 = Process.instance_exec { @__argv0 }
  def ppid = Primitive::Sys.getppid
  def getpgrp = Primitive::Sys.getpgid(0)
  def getpgid(pid) = Primitive::Errnos.check(Primitive::Sys.getpgid(pid))
  def setpgrp = Primitive::Errnos.check(Primitive::Sys.setpgid(0, 0))
  def setpgid(pid, group) = Primitive::Errnos.check(Primitive::Sys.setpgid(pid, group))
  def getsid(pid = nil) = Primitive::Errnos.check(Primitive::Sys.getsid(pid || 0))
  def setsid = Primitive::Errnos.check(Primitive::Sys.setsid)

  def setpriority(kind, who, priority)
    Primitive::Errnos.check(Primitive::Sys.setpriority(kind, who, priority), "setpriority")
  end

  def uid = Primitive::Sys.getuid
  def gid = Primitive::Sys.getgid
  def euid = Primitive::Sys.geteuid
  def egid = Primitive::Sys.getegid

  def uid=(user)
    Primitive::Errnos.check(Primitive::Sys.setreuid(Primitive::Processes.user_id(user), -1))
  end

  def gid=(group)
    Primitive::Errnos.check(Primitive::Sys.setregid(Primitive::Processes.group_id(group), -1))
  end

  def euid=(user)
    Primitive::Errnos.check(Primitive::Sys.seteuid(Primitive::Processes.user_id(user)))
  end

  def egid=(group)
    Primitive::Errnos.check(Primitive::Sys.setegid(Primitive::Processes.group_id(group)))
  end

  def groups=(groups)
    raise TypeError, "wrong argument type #{Primitive.type_name(groups)} (expected Array)" unless Array === groups
    raise ArgumentError, "too many groups, #{Process.maxgroups} max" if groups.size > Process.maxgroups
    Primitive::Errnos.check(Primitive::Sys.setgroups(groups.map { |group| Primitive::Processes.group_id(group) }))
  end

  def initgroups(user, group)
    Primitive::Errnos.check(Primitive::Sys.initgroups(user, Primitive::Processes.group_id(group)))
    Process.groups
  end

  def maxgroups = Process.instance_exec { @__max_groups } || 65_536

  def maxgroups=(count)
    count = Primitive::Sys.to_c_int(count)
    raise ArgumentError, "maxgroups #{count} should be positive" if count <= 0
    Process.instance_exec { @__max_groups = [count, 65_536].min }
  end

  def getrlimit(resource)
    Primitive::Errnos.check(Primitive::Sys.getrlimit(Primitive::Processes.resource(resource)), "getrlimit")
  end

  def setrlimit(resource, soft, hard = soft)
    soft, hard = [soft, hard].map { |amount| Primitive::Processes.constant(amount, "RLIM_", "invalid resource value") }
    Primitive::Errnos.check(Primitive::Sys.setrlimit(Primitive::Processes.resource(resource), soft, hard), "setrlimit")
    nil
  end

  def times = Tms.new(*Primitive::Sys.times)

  def setproctitle(title)
    Primitive::Processes.set_title(title = Primitive.to_str(title))
    title
  end

  def warmup
    GC.start
    true
  end
end

module Primitive::Processes
  def self.user_id(user)
    return Primitive.to_long(user) unless (name = Primitive.try_to_str(user))
    (Primitive::Accounts.of_user(name) || raise(ArgumentError, "can't find user for #{name}"))[2]
  end

  def self.group_id(group)
    return Primitive.to_long(group) unless (name = Primitive.try_to_str(group))
    (Primitive::Accounts.of_group(name) || raise(ArgumentError, "can't find group for #{name}"))[2]
  end

  def self.resource(resource) = constant(resource, "RLIMIT_", "invalid resource name")

  # A number, or the name of one of Process's constants without its prefix.
  def self.constant(value, prefix, complaint)
    return value if Integer === value
    return Primitive.to_int(value) unless (name = Symbol === value ? value.name : Primitive.try_to_str(value))
    constant = :"#{prefix}#{name}"
    Process.constants.include?(constant) ? Process.const_get(constant) : raise(ArgumentError, "#{complaint}: #{name}")
  end
end
