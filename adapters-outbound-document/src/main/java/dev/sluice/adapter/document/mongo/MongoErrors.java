package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoCursorNotFoundException;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoServerUnavailableException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoSocketOpenException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.UnknownName;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bson.BsonMaximumSizeExceededException;

/** Turns the driver's failures into refusals. Its own messages name servers and quote replies, so none is passed on. */
final class MongoErrors {
    static final int UNAUTHORIZED = 13;
    static final int NAMESPACE_NOT_FOUND = 26;
    static final int DUPLICATE_KEY = 11000;

    /** Members of a cluster that the URL does not name, and so the redactor does not know. */
    private static final Pattern ADDRESS = Pattern.compile("(?<![\\w.-])[\\w.-]++:[0-9]{4,5}\\b");

    private static final Pattern PREAMBLE = Pattern.compile("^.*:: caused by :: ");

    private MongoErrors() {}

    static RuntimeException of(Throwable failure, Progress progress) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof Refusal refusal && !(refusal instanceof ConnectionLost) && !progress.isOver()) {
            return refusal;
        }
        if (progress.isOver() || failure instanceof MongoExecutionTimeoutException) {
            return progress.stopped();
        }
        if (progress.mayHaveWritten()) {
            return outcomeUnknown(
                    failure instanceof MongoCommandException error
                            ? "The server reported " + codeOf(error) + "."
                            : "The write was sent, but no confirmation came back.");
        }
        return switch (failure) {
            case MongoSecurityException rejected -> loginFailed(rejected);
            case MongoSocketOpenException closed -> ConnectFailure.of(closed, false);
            case MongoSocketException _,
                    MongoConnectionPoolClearedException _,
                    MongoServerUnavailableException _,
                    MongoNodeIsRecoveringException _,
                    MongoCursorNotFoundException _,
                    MongoNotPrimaryException _ -> new ConnectionLost();
            case MongoTimeoutException _ ->
                Code.UNAVAILABLE.refusal(
                        "No suitable server answered within connect_timeout_ms: the deployment is down, or"
                                + " has no primary, or its members' own addresses cannot be reached from"
                                + " here. Try again shortly.");
            case MongoIncompatibleDriverException _ ->
                Code.UNAVAILABLE.refusal("The server's version is too old or too new for Sluice's MongoDB driver.");
            case MongoCommandException error -> fromServer(error.getErrorCode(), error.getErrorMessage());
            case BsonMaximumSizeExceededException _ ->
                Code.TOO_LARGE.refusal("The command passes MongoDB's 16 MB limit. Work in smaller batches.");
            case MongoException other ->
                Code.DATABASE_ERROR.refusal(
                        "The driver failed with " + other.getClass().getSimpleName() + ".");
            case RuntimeException fault -> fault;
            default -> progress.stopped();
        };
    }

    static Refusal fromServer(int code, String message) {
        if (code == UNAUTHORIZED) {
            return Code.DATABASE_ERROR.refusal("The connection's MongoDB account is not authorized to do this. A person"
                    + " can run sluice doctor to see what it holds.");
        }
        return Code.DATABASE_ERROR.refusal(wording(code, message));
    }

    static String wording(int code, String message) {
        // Only what precedes the first quoted document can be a preamble: a stored string could imitate one.
        int quoted = IntStream.of(message.indexOf('{'), message.indexOf('['), message.length())
                .filter(at -> at >= 0)
                .min()
                .orElseThrow();
        String cause = PREAMBLE.matcher(message.substring(0, quoted)).replaceFirst("") + message.substring(quoted);
        return "MongoDB error " + code + ": " + ADDRESS.matcher(cause).replaceAll("<hidden>");
    }

    static UnknownName noCollection(TableName name) {
        return new UnknownName(
                UnknownName.Kind.TABLE, "The database " + name.schema() + " has no collection " + name.name() + ".");
    }

    static Refusal writeToView(TableName view) {
        return Code.DATABASE_ERROR.refusal(view.name() + " is a view. Write to the collection that it reads.");
    }

    /** An error about one document of a write comes without a name. */
    private static String codeOf(MongoCommandException error) {
        String name = error.getErrorCode() == DUPLICATE_KEY ? "DuplicateKey" : error.getErrorCodeName();
        return name.isEmpty() ? "error " + error.getErrorCode() : name + " (" + error.getErrorCode() + ")";
    }

    static Refusal outcomeUnknown(String what) {
        return Code.OUTCOME_UNKNOWN.refusal(
                what + " It may have been applied, in whole or in part, and was not repeated."
                        + " Read the data before trying again.");
    }

    static Refusal noSrvRecord() {
        return Code.UNAVAILABLE.refusal("DNS gave no usable SRV record for the host. A person must check the URL.");
    }

    static Refusal loginFailed(MongoSecurityException failure) {
        return failure.getCause() instanceof MongoSocketException
                ? new ConnectionLost()
                : ConnectFailure.loginRejected("A person must check the user, the password and authSource, the"
                        + " database that holds the account (often admin).");
    }

    static Refusal unreachable(ClusterDescription cluster) {
        if (cluster.getSrvResolutionException() != null) {
            return noSrvRecord();
        }
        return cluster.getServerDescriptions().stream()
                .map(ServerDescription::getException)
                .filter(Objects::nonNull)
                .findFirst()
                .map(failure -> ConnectFailure.of(failure, !(failure instanceof MongoSocketOpenException)))
                .orElseGet(() -> ConnectFailure.silent().withAdvice("Or no server belongs to the named replicaSet."));
    }
}
