//! How a saved model turns new objects into what its rule reads.

use serde::{Deserialize, Serialize};
use steelyard_data::Encoder;

use super::SavedRows;
use crate::Error;

/// A training object to which a model fitted on a matrix needs each new object's dissimilarity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prototype {
    /// Its place in the training matrix, from 0.
    pub index: usize,
    /// Its name, if the objects had names.
    pub id: Option<String>,
}

impl Prototype {
    /// Its ID, or else its index in the training matrix.
    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.index.to_string())
    }
}

/// How new objects become rows of numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The objects are a table's rows.
    Table {
        /// What turns their cells into numbers.
        encoder: Encoder,
        /// If given, an object is its distances to these encoded rows.
        distances_to: Option<SavedRows>,
    },
    /// The objects come as their dissimilarities to some training objects.
    Matrix {
        /// The number of objects in the training matrix.
        objects: usize,
        /// Those to which the dissimilarities are needed.
        prototypes: Vec<Prototype>,
    },
}

impl Input {
    /// What several members need between them: the same columns, or all their prototypes.
    pub fn shared_by(members: &[&Self]) -> Result<Self, Error> {
        let first =
            members.first().ok_or_else(|| Error::Damaged("a mean has no members".into()))?;
        Ok(match first {
            Self::Table { encoder, .. } => {
                Self::Table { encoder: encoder.clone(), distances_to: None }
            }
            Self::Matrix { objects, .. } => {
                let mut prototypes: Vec<Prototype> =
                    members.iter().flat_map(|member| member.prototypes()).cloned().collect();
                prototypes.sort_by_key(|prototype| prototype.index);
                prototypes.dedup();
                Self::Matrix { objects: *objects, prototypes }
            }
        })
    }

    fn prototypes(&self) -> &[Prototype] {
        match self {
            Self::Table { .. } => &[],
            Self::Matrix { prototypes, .. } => prototypes,
        }
    }

    pub(crate) fn renumber(&mut self, indices: &[usize], count: usize) {
        if let Self::Matrix { objects, prototypes } = self {
            for prototype in prototypes {
                prototype.index = indices[prototype.index];
            }
            *objects = count;
        }
    }

    /// Checks what a damaged file could get wrong.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let width = match self {
            Self::Table { encoder, distances_to: None } => encoder.width(),
            Self::Table { distances_to: Some(rows), .. } => rows.count(),
            Self::Matrix { objects, prototypes } => {
                if let Some(stray) = prototypes.iter().find(|one| one.index >= *objects) {
                    let (row, rows) = (stray.index, *objects);
                    return Err(steelyard_data::Error::NoSuchRow { row, rows }.into());
                }
                prototypes.len()
            }
        };
        if width == 0 {
            return Err(Error::Damaged("it has no columns".into()));
        }
        Ok(())
    }
}
