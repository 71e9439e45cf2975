# The identity, groups and limits of the process.

module Process
  def self.exit(status = true) = Kernel.exit(status)
  def self.exit!(status = false) = Kernel.exit!(status)
  def self.abort(...) = Kernel.abort(...)

  module_function

  def argv0 = Process.instance_exec { @__argv0 }
  def ppid = Primitive.sys_getppid
  def getpgrp = Primitive.sys_getpgid(0)
  def getpgid(pid) = Primitive.check_errno(Primitive.sys_getpgid(pid))
  def setpgrp = Primitive.check_errno(Primitive.sys_setpgid(0, 0))
  def setpgid(pid, group) = Primitive.check_errno(Primitive.sys_setpgid(pid, group))
  def getsid(pid = nil) = Primitive.check_errno(Primitive.sys_getsid(pid || 0))
  def setsid = Primitive.check_errno(Primitive.sys_setsid)

  def setpriority(kind, who, priority)
    Primitive.check_errno(Primitive.sys_setpriority(kind, who, priority), "setpriority")
  end

  def uid = Primitive.sys_getuid
  def gid = Primitive.sys_getgid
  def euid = Primitive.sys_geteuid
  def egid = Primitive.sys_getegid

  def uid=(user)
    Primitive.check_errno(Primitive.sys_setreuid(Primitive.process_user_id(user), -1))
  end

  def gid=(group)
    Primitive.check_errno(Primitive.sys_setregid(Primitive.process_group_id(group), -1))
  end

  def euid=(user)
    Primitive.check_errno(Primitive.sys_seteuid(Primitive.process_user_id(user)))
  end

  def egid=(group)
    Primitive.check_errno(Primitive.sys_setegid(Primitive.process_group_id(group)))
  end

  def groups=(groups)
    raise TypeError, "wrong argument type #{Primitive.type_name(groups)} (expected Array)" unless Array === groups
    raise ArgumentError, "too many groups, #{Process.maxgroups} max" if groups.size > Process.maxgroups
    Primitive.check_errno(Primitive.sys_setgroups(groups.map { |group| Primitive.process_group_id(group) }))
  end

  def initgroups(user, group)
    Primitive.check_errno(Primitive.sys_initgroups(user, Primitive.process_group_id(group)))
    Process.groups
  end

  def maxgroups = Process.instance_exec { @__max_groups } || 65_536

  def maxgroups=(count)
    count = Primitive.to_c_int(count)
    raise ArgumentError, "maxgroups #{count} should be positive" if count <= 0
    Process.instance_exec { @__max_groups = [count, 65_536].min }
  end

  def getrlimit(resource)
    Primitive.check_errno(Primitive.sys_getrlimit(Primitive.process_resource(resource)), "getrlimit")
  end

  def setrlimit(resource, soft, hard = soft)
    soft, hard = [soft, hard].map { |amount| Primitive.process_constant(amount, "RLIM_", "invalid resource value") }
    Primitive.check_errno(Primitive.sys_setrlimit(Primitive.process_resource(resource), soft, hard), "setrlimit")
    nil
  end

  def times = Tms.new(*Primitive.sys_times)

  def setproctitle(title)
    Primitive.process_set_title(title = Primitive.to_str(title))
    title
  end

  def warmup
    GC.start
    true
  end
end

module Primitive
  def self.process_user_id(user)
    return to_long(user) unless (name = try_to_str(user))
    (account_of_user(name) || raise(ArgumentError, "can't find user for #{name}"))[2]
  end

  def self.process_group_id(group)
    return to_long(group) unless (name = try_to_str(group))
    (account_of_group(name) || raise(ArgumentError, "can't find group for #{name}"))[2]
  end

  def self.process_resource(resource) = process_constant(resource, "RLIMIT_", "invalid resource name")

  # A number, or the name of one of Process's constants without its prefix.
  def self.process_constant(value, prefix, complaint)
    return value if Integer === value
    return to_int(value) unless (name = Symbol === value ? value.name : try_to_str(value))
    constant = :"#{prefix}#{name}"
    Process.constants.include?(constant) ? Process.const_get(constant) : raise(ArgumentError, "#{complaint}: #{name}")
  end
end
