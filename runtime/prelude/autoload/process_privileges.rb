# defines: Process::Sys, Process::UID, Process::GID

module Process
  module Sys
    { "uid" => :user_id, "gid" => :group_id }.each do |kind, to_id|
      %W[get#{kind} gete#{kind}].each { |name| define_method(name) { Primitive::Sys.__send__(name) } }
      { "set" => 1, "sete" => 1, "setre" => 2, "setres" => 3 }.each do |prefix, count|
        define_method("#{prefix}#{kind}") do |*ids|
          Primitive.check_argument_count(ids, count, count)
          ids = ids.map { |id| Primitive::Processes.__send__(to_id, id) }
          Primitive::Errnos.check(Primitive::Sys.__send__("#{prefix}#{kind}", *ids))
          nil
        end
      end
    end
    module_function(*instance_methods)
  end

  module UID; end
  module GID; end

  { UID => ["uid", :user_id], GID => ["gid", :group_id] }.each do |owner, (kind, to_id)|
    owner.module_eval do
      define_method(:rid) { Sys.__send__("get#{kind}") }
      define_method(:eid) { Sys.__send__("gete#{kind}") }
      define_method(:from_name) { |name| Primitive::Processes.__send__(to_id, name) }
      define_method(:change_privilege) { |id| Sys.__send__("setres#{kind}", id, id, id) || id }
      define_method(:grant_privilege) do |id|
        Sys.__send__("setres#{kind}", -1, id, owner.from_name(id) == owner.rid ? -1 : id) || id
      end
      define_method(:re_exchange) { owner.rid.tap { |real| Sys.__send__("setres#{kind}", owner.eid, real, real) } }
      define_method(:re_exchangeable?) { true }
      define_method(:sid_available?) { true }
      define_method(:switch) do |&block|
        effective = owner.eid
        raise Errno::EPERM if effective == owner.rid
        Sys.__send__("sete#{kind}", owner.rid)
        block ? block.call : effective
      ensure
        Sys.__send__("sete#{kind}", effective) if block
      end
      module_function(*instance_methods)
      singleton_class.alias_method(:eid=, :grant_privilege)
    end
  end
end
