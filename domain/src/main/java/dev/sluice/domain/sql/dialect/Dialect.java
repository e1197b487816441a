package dev.sluice.domain.sql.dialect;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one engine reads SQL, and what in it the guard must keep closed. No behaviour has a default, so the compiler lists
 * what a new dialect must decide. A dialect is immutable, and serves many calls at once.
 */
public interface Dialect {
    /** Answer with a switch that has no {@code default}: then a quirk that is added later must be decided too. */
    boolean has(Quirk quirk);

    /**
     * This dialect as a session with exactly these modes reads it; {@code this} where no setting changes how text is read.
     *
     * @throws Refusal for a mode that it does not know
     */
    Dialect under(SessionModes modes);

    /** One set of modes for each way in which sessions could read the text. The first is {@link SessionModes#NONE}. */
    List<SessionModes> readings(String sql);

    NameRules names();

    /** The most values that one statement can be given. */
    int mostParams();

    /** The words that turn a statement into its plan. That plan must neither run it nor print a stored value. */
    String explain();

    /** Why no permission allows this call; null if one may. */
    @Nullable
    Forbidden forbids(FunctionCall call);

    BuiltInFunctions functions();

    TableFunctionNames tableFunctions();

    FullTextNames fullTextNames();

    /** Whether the schema is one of the engine's own, in which nothing is ever changed. */
    boolean isSystemSchema(String schema);

    /** Whether a table in the schema would outlive the call, in its session. */
    boolean isTemporarySchema(String schema);

    /** What a table's name, in lower case, says about who owns it. */
    Owner ownerOf(String table);

    ClosedCatalogs closedCatalogs();

    PasswordSettings passwordSettings();

    /** For a listing, given as its words in upper case, whose answer is free text that may quote stored values. */
    default Optional<MaskPlan> reportFilter(List<String> words) {
        return Optional.empty();
    }

    /** Its statements that need {@code maintain}. Those that are left out stay refused. */
    default Set<MaintenanceForm> maintenance() {
        return Set.of();
    }

    /** What it takes of the things that migration tools print. Those that are left out stay refused. */
    default Set<MigrationForm> migrationForms() {
        return Set.of();
    }

    /** The settings that a batch may hold, by name in lower case. */
    default Map<String, SettingRule> settings() {
        return Map.of();
    }

    /** The name as it must be written to mean exactly itself. */
    default String quote(String name) {
        return names().quoted(name);
    }

    default String quote(TableName table) {
        String schema = table.schema();
        return (schema == null ? "" : quote(schema) + ".") + quote(table.name());
    }

    enum Owner {
        /** The name is reserved for the engine, in every schema. */
        ENGINE,
        /** Without a schema, the name would find a table of the engine's first. */
        ENGINE_UNLESS_QUALIFIED,
        USER
    }
}
