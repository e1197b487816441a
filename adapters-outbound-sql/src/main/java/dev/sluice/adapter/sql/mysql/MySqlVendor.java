package dev.sluice.adapter.sql.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.connection.Tls;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** MySQL, on Connector/J. */
public final class MySqlVendor extends MySqlFamily {
    public MySqlVendor() {}

    @Override
    public List<Tls.Mode> attempts(Tls.Mode mode) {
        return mode == Tls.Mode.PREFER ? List.of(mode) : super.attempts(mode);
    }

    @Override
    Connection open(Login login) throws SQLException {
        Properties properties = login.credentials();
        if (!login.endpoint().database().isEmpty()) {
            properties.setProperty("dbname", login.endpoint().database());
        }
        properties.setProperty("socketFactory", MySqlSockets.class.getName());
        properties.setProperty(
                "sslMode",
                switch (login.tlsMode()) {
                    case DISABLE, ALLOW -> "DISABLED";
                    case PREFER -> "PREFERRED";
                    case REQUIRE, VERIFY_CA, VERIFY_FULL -> "REQUIRED";
                });
        properties.setProperty(
                "allowPublicKeyRetrieval", Boolean.toString(!login.options().isOff("allowPublicKeyRetrieval")));
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("characterSetResults", "UTF-8");
        properties.setProperty("connectionAttributes", "program_name:sluice");
        properties.setProperty("connectionTimeZone", "UTC");
        properties.setProperty("openTelemetry", "DISABLED");
        properties.setProperty("netTimeoutForStreamingResults", "0");
        Stream.of("useServerPrepStmts", "useLocalSessionState", "useOnlyServerErrorMessages")
                .forEach(name -> properties.setProperty(name, "true"));
        Stream.of(
                        "allowMultiQueries",
                        "allowLoadLocalInfile",
                        "emulateUnsupportedPstmts",
                        "enableEscapeProcessing",
                        "processEscapeCodesForPrepStmts",
                        "jdbcCompliantTruncation",
                        "preserveInstants",
                        "tinyInt1isBit",
                        "yearIsDateType")
                .forEach(name -> properties.setProperty(name, "false"));
        return new NonRegisteringDriver().connect("jdbc:mysql://" + Wire.STAND_IN + "/", properties);
    }

    @Override
    void reset(Connection connection) throws SQLException {
        try {
            ((NativeSession) connection.unwrap(JdbcConnection.class).getSession()).resetSessionState();
        } catch (CJException e) {
            throw new SQLException(e);
        }
    }

    @Override
    String limits(String version, boolean readOnly, long timeoutMs) {
        return "transaction_read_only = " + readOnly + ", max_execution_time = " + timeoutMs;
    }

    @Override
    int streamingFetchSize() {
        return Integer.MIN_VALUE;
    }
}
