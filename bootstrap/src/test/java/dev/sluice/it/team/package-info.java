/** People, approvers and replicas of a shared server. */
@NullMarked
package dev.sluice.it.team;

import org.jspecify.annotations.NullMarked;
