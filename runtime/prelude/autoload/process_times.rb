# defines: Process::Tms

Process::Tms = Struct.new(:utime, :stime, :cutime, :cstime)
