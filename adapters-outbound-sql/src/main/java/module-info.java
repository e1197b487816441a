/** One JDBC store, and a small part per vendor. */
@SuppressWarnings("requires-automatic") // Three of the drivers ship without a module descriptor.
module dev.sluice.adapter.sql {
    requires transitive dev.sluice.application;
    requires java.sql;
    requires com.zaxxer.hikari;
    requires jcc;
    requires mysql.connector.j;
    requires org.mariadb.jdbc;
    requires org.postgresql.jdbc;
    requires org.xerial.sqlitejdbc;

    exports dev.sluice.adapter.sql;
}
