/** db_health, with each trouble planted on a real server. */
@NullMarked
package dev.sluice.it.health;

import org.jspecify.annotations.NullMarked;
