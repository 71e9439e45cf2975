system("exit 3")
copy = Marshal.load(Marshal.dump($?))
p copy.class, copy.exitstatus, copy.pid == $?.pid, copy.instance_variables
