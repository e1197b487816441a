package dev.sluice.adapter.sql.mysql;

import com.mysql.cj.MysqlType;
import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import com.mysql.cj.result.Field;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MySQL, on Connector/J. */
public final class MySqlVendor extends MySqlFamily {
    private static final Pattern TAKES_ROW_COUNT =
            Pattern.compile("(?i)\\b(?:LIMIT|OFFSET|LIMIT\\s*[?\\d]+\\s*,)\\s*$");

    private static final Pattern GIVES_BITS_AS_DIGITS =
            Pattern.compile("(?i)\\b(?:COALESCE|IFNULL|GREATEST|LEAST|ANY_VALUE)\\s*\\(");

    public MySqlVendor() {}

    @Override
    public List<Tls.Mode> attempts(Tls.Mode mode) {
        return mode == Tls.Mode.PREFER ? List.of(mode) : super.attempts(mode);
    }

    @Override
    Connection open(Login login) throws SQLException {
        Properties properties = sharedProperties(login, "dbname");
        properties.setProperty("socketFactory", MySqlSockets.class.getName());
        properties.setProperty(
                "sslMode",
                switch (login.tlsMode()) {
                    case DISABLE, ALLOW -> "DISABLED";
                    case PREFER -> "PREFERRED";
                    case REQUIRE, VERIFY_CA, VERIFY_FULL -> "REQUIRED";
                });
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("characterSetResults", "UTF-8");
        properties.setProperty("connectionTimeZone", "UTC");
        properties.setProperty("openTelemetry", "DISABLED");
        properties.setProperty("netTimeoutForStreamingResults", "0");
        properties.setProperty("useOnlyServerErrorMessages", "true");
        Stream.of(
                        "allowLoadLocalInfile",
                        "emulateUnsupportedPstmts",
                        "enableEscapeProcessing",
                        "processEscapeCodesForPrepStmts",
                        "preserveInstants")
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
        // The variable got its present name in 5.7.20, and Aurora's 5.7 calls itself 5.7.12.
        return (version.startsWith("5.") ? "tx_read_only = " : "transaction_read_only = ") + readOnly
                + ", max_execution_time = " + timeoutMs
                // That binds only a SELECT, and the SET before it waits for its locks.
                + ", lock_wait_timeout = " + Math.ceilDiv(timeoutMs, 1000);
    }

    /** The server converts a string for any other use, but not for LIMIT or OFFSET. */
    @Override
    void retype(PreparedStatement statement, SqlText text) throws SQLException {
        for (int i = 0; i < text.params().size(); i++) {
            int end = text.marks().get(i).start();
            if (text.params().get(i) instanceof Value.Text(String digits)
                    && digits.matches("\\d{1,18}")
                    && TAKES_ROW_COUNT
                            .matcher(text.sql())
                            .region(Math.max(0, end - 40), end)
                            .find()) {
                statement.setLong(i + 1, Long.parseLong(digits));
            }
        }
    }

    @Override
    Optional<byte[]> undecoded(ResultSet row, int column) throws SQLException {
        return Optional.ofNullable(row.getBytes(column));
    }

    @Override
    int decimals(ResultSetMetaData columns, int column) throws SQLException {
        return field(columns, column).getDecimals();
    }

    /** A view may hide such a function. On 5.7 most expressions give digits, and the driver drops the flag that says so. */
    @Override
    BitReader.Form formOfComputedBits(ResultSet row, int column, String statement) throws SQLException {
        if (row.getStatement().getConnection().getMetaData().getDatabaseMajorVersion() < 8) {
            return BitReader.Form.UNKNOWN;
        }
        Field field = field(row.getMetaData(), column);
        boolean inSelectList = isAbsent(field.getTableName());
        // An expression gets an original name when it passes through a temporary table, which holds bytes.
        if (inSelectList
                && (!isAbsent(field.getOriginalName())
                        || !GIVES_BITS_AS_DIGITS.matcher(statement).find())) {
            return BitReader.Form.BYTES;
        }
        return inSelectList && GIVES_BITS_AS_DIGITS.matcher(field.getName()).lookingAt()
                ? BitReader.Form.DIGITS
                : BitReader.Form.UNKNOWN;
    }

    /** The driver's reader of prepared statements' rows does not know VECTOR, which is laid out as a blob is. */
    @Override
    void readAsBlob(ResultSetMetaData columns, int column) throws SQLException {
        field(columns, column).setMysqlTypeId(MysqlType.FIELD_TYPE_BLOB);
    }

    private static boolean isAbsent(@Nullable String name) {
        return name == null || name.isEmpty();
    }

    private static Field field(ResultSetMetaData columns, int column) throws SQLException {
        return columns.unwrap(com.mysql.cj.jdbc.result.ResultSetMetaData.class).getFields()[column - 1];
    }

    @Override
    boolean warned(Connection connection) throws SQLException {
        return ((NativeSession) connection.unwrap(JdbcConnection.class).getSession())
                .getProtocol()
                .hadWarnings();
    }

    @Override
    int streamingFetchSize() {
        return Integer.MIN_VALUE;
    }
}
