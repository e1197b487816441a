/** The sql store. */
module dev.sluice.adapter.sql {
    requires transitive dev.sluice.application;

    exports dev.sluice.adapter.sql;
}
