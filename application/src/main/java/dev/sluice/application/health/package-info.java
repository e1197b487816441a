/** The answers of {@code db_health}: it runs an engine's checks, grades what they measure, and hides what is closed. */
@NullMarked
package dev.sluice.application.health;

import org.jspecify.annotations.NullMarked;
