/** What Sluice keeps between calls: the audit trail, the state store and exports. */
module dev.sluice.adapter.state {
    requires transitive dev.sluice.application;
    requires transitive java.sql;
    requires dev.sluice.adapter.common;
    requires org.xerial.sqlitejdbc;

    exports dev.sluice.adapter.state;
    exports dev.sluice.adapter.state.backend;
    exports dev.sluice.adapter.state.export;
    exports dev.sluice.adapter.state.store;
}
